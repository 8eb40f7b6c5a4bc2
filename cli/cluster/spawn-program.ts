import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, fstatSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Account } from "./account";

export interface PreparedCluster {
  /** Holds `data` and `postgres.log`. */
  folder: string;
  programs: string;
  account: Account;
}

export interface RunningProgram {
  child: ChildProcess;
  exited: Promise<void>;
  /** What this run has written to the log. */
  output(): string;
}

/** Runs one of PostgreSQL's programs on a data directory inside the cluster's folder. */
export function spawnProgram(
  { folder, programs, account }: PreparedCluster,
  program: "initdb" | "postgres",
  dataName: string,
  args: string[],
): RunningProgram {
  const logFile = join(folder, "postgres.log");
  const log = openSync(logFile, "a", 0o600);
  const logStart = fstatSync(log).size;
  // Root's folders may be closed to the cluster's user. An inherited descriptor leads past them without opening them.
  const descriptor = openSync(folder, "r");
  const reachable = account.uid !== undefined && process.platform === "linux" ? "/proc/self/fd/3" : folder;
  const child = spawn(join(programs, program), ["-D", join(reachable, dataName), ...args], {
    ...account,
    cwd: "/",
    // No secret and no PG* variable of the user's reaches the server.
    env: { NODE_ENV: process.env.NODE_ENV, PATH: process.env.PATH, LC_ALL: "C" },
    stdio: ["ignore", log, log, descriptor],
    // Out of the terminal's process group, so that Ctrl-C does not stop the server before the drain ends.
    detached: program === "postgres",
  });
  closeSync(log);
  closeSync(descriptor);
  let spawnFailure = "";
  child.once("error", (error) => (spawnFailure = error.message));
  return {
    child,
    exited: new Promise((resolve) => child.once("close", () => resolve())),
    output: () => spawnFailure || readFileSync(logFile).subarray(logStart).toString().trim(),
  };
}
