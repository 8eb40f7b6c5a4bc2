import { readdirSync, readFileSync } from "node:fs";
import type { Figure } from "./scenario";

const MICROSECONDS_PER_TICK = 10_000;

function statOf(pid: string): number[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    return stat.slice(stat.lastIndexOf(")")).split(" ").map(Number);
  } catch {
    // It ended after it was listed.
    return [];
  }
}

/** The processor time so far of a process and its children, in microseconds. */
export function cpuTimeOf(pid: number): number {
  let ticks = 0;
  for (const entry of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    const stat = statOf(entry);
    if (Number(entry) === pid || stat[2] === pid) ticks += stat.slice(12, 16).reduce((sum, part) => sum + part);
  }
  return ticks * MICROSECONDS_PER_TICK;
}

/** Starts to count the processor time of named processes. The result gives each one's share of an event. Linux only. */
export function meterCpu(label: string, pids: Record<string, number>): (events: number) => Figure[] {
  if (process.platform !== "linux") return () => [];
  const meters = Object.entries(pids).map(([name, pid]) => ({ name, pid, before: cpuTimeOf(pid) }));
  return (events) =>
    meters.map(({ name, pid, before }) => ({
      label: `${label}: CPU for each, ${name}`,
      value: (cpuTimeOf(pid) - before) / events,
      unit: "µs",
    }));
}
