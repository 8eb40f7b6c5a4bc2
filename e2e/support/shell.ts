import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs a command as if it were pasted into a shell, and gives what it prints. No proxy variable reaches it. */
export async function paste(command: string): Promise<string> {
  return (await promisify(execFile)("sh", ["-c", command], { env: { PATH: process.env.PATH } })).stdout;
}
