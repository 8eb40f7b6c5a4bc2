import { fork } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";

/**
 * Runs this same command in a new process, which starts with the environment as it is now, and exits as that one does.
 * The message channel tells it if this process is killed.
 */
export async function relaunch(entry: string): Promise<never> {
  const child = fork(entry, process.argv.slice(2));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  process.on("disconnect", () => child.kill());
  await once(child, "exit");
  process.exit(child.signalCode === null ? child.exitCode : 128 + constants.signals[child.signalCode]);
}
