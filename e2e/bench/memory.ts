import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Figure } from "./scenario";

const SAMPLE_MS = 250;

/** The resident megabytes of each process, in the order of `pids`. */
async function residentMegabytes(pids: number[]): Promise<number[]> {
  const { stdout } = await promisify(execFile)("ps", ["-o", "pid=", "-o", "rss=", "-p", pids.join()]);
  const rows = stdout.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  return pids.map((pid) => (rows.find(([listed]) => listed === pid)?.[1] ?? 0) / 1024);
}

function watchProcesses(pids: number[]): () => Promise<number[][]> {
  const samples = [residentMegabytes(pids)];
  const timer = setInterval(
    () => samples.push(residentMegabytes(pids).catch(() => pids.map(() => 0))),
    SAMPLE_MS,
  ).unref();
  return () => {
    clearInterval(timer);
    return Promise.all(samples);
  };
}

/** Samples a process's resident memory until the result is called, which gives the samples in megabytes. */
export function watchMemory(pid: number): () => Promise<number[]> {
  const stop = watchProcesses([pid]);
  return async () => (await stop()).flat();
}

/** The same for named processes. The result gives the peak of their sum, and each one's own. */
export function meterMemory(label: string, pids: Record<string, number>): () => Promise<Figure[]> {
  const stop = watchProcesses(Object.values(pids));
  return async () => {
    const samples = await stop();
    const peak = (name: string, of: (sample: number[]) => number): Figure => ({
      label: `${label}: peak memory, ${name}`,
      value: Math.max(...samples.map(of)),
      unit: "MB",
    });
    return [
      peak("in all", (sample) => sample.reduce((sum, part) => sum + part, 0)),
      ...Object.keys(pids).map((name, index) => peak(name, (sample) => sample[index]!)),
    ];
  };
}
