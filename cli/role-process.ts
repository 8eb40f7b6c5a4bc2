import { fork } from "node:child_process";
import type { Environment } from "@/lib/platform/settings";
import { ROLE_NODE_FLAGS } from "./role-flags";
import type { StopRequest } from "./stop-request";
import type { Supervised } from "./supervise";

export type Role = "web" | "worker";

/** For a process that hangs: longer than the longest timeout that a policy may have. */
const KILL_AFTER_MS = 330_000;

/** Says that this role is at work: to the user, and to `start` if that is the parent. */
export function announceReady(line: string): void {
  console.log(line);
  if (process.connected) process.send?.("ready", () => undefined);
}

/** Resolves once the child is at work. The message channel also tells the child when this process has died. */
export async function startRole(role: Role, entry: string, env: Environment, stop: StopRequest): Promise<Supervised> {
  const child = fork(entry, [role], { execArgv: ROLE_NODE_FLAGS, env: { ...process.env, ...env } });
  const exited = new Promise<false>((resolve) => {
    child.once("exit", () => resolve(false)).on("error", () => resolve(false));
  });
  const ready = new Promise<true>((resolve) => child.once("message", () => resolve(true)));
  const stopChild = (): void => {
    child.kill("SIGTERM");
    const lastResort = setTimeout(() => child.kill("SIGKILL"), KILL_AFTER_MS);
    void exited.then(() => clearTimeout(lastResort));
  };
  const started = await Promise.race([ready, exited, stop.whenMade]);
  if (!started && !stop.made) throw new Error(`The ${role} process could not start.`);
  return { exited, stop: stopChild };
}
