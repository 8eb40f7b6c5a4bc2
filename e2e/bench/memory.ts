import { execFile } from "node:child_process";
import { promisify } from "node:util";

const SAMPLE_MS = 250;

async function residentMegabytes(pid: number): Promise<number> {
  return Number((await promisify(execFile)("ps", ["-o", "rss=", "-p", String(pid)])).stdout) / 1024;
}

/** Samples a process's resident memory until the result is called, which gives the samples in megabytes. */
export function watchMemory(pid: number): () => Promise<number[]> {
  const samples = [residentMegabytes(pid)];
  const timer = setInterval(() => samples.push(residentMegabytes(pid).catch(() => 0)), SAMPLE_MS).unref();
  return () => {
    clearInterval(timer);
    return Promise.all(samples);
  };
}
