import { spawnSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createApiClient } from "@/e2e/support/api-client";
import { type ChasquiProcess, freePort, READY, spawnChasqui, spawnRole } from "@/e2e/support/processes";
import { readPostmaster, socketUrl } from "@/cli/cluster/postmaster-file";
import type { Role } from "@/cli/role-process";
import type { Environment } from "@/lib/platform/settings";

export const isRoot = process.getuid?.() === 0;
export const NOBODY = { uid: 65534, gid: 65534 };
export const canRunAsNobody =
  isRoot && spawnSync(process.execPath, ["--version"], { ...NOBODY, cwd: "/" }).status === 0;

/** Mode 0700, like root's home. */
export async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), "chasqui-cli-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export function stopAfterTest(child: ChasquiProcess) {
  onTestFinished(async () => void (await child.stop()));
  return child;
}

export const launch: typeof spawnChasqui = (...args) => stopAfterTest(spawnChasqui(...args));

export async function runToEnd(...args: Parameters<typeof spawnChasqui>) {
  const child = launch(...args);
  return { code: (await child.exited).code, output: child.output() };
}

export async function newInstallation() {
  const env = { CHASQUI_DATA_DIR: join(await scratchFolder(), "data"), PORT: String(await freePort()) };
  return { env, url: `http://127.0.0.1:${env.PORT}`, clusterFolder: join(env.CHASQUI_DATA_DIR, "postgres") };
}

export async function startChasqui(env: Record<string, string>, flags: string[] = [], detached = false) {
  const child = launch(["start", "--no-build", ...flags], env, { detached });
  await child.waitForOutput(READY.start);
  return child;
}

/** A web server or a worker, at work on a port of its own until the test ends. */
export async function startRole(role: Role, settings: Environment) {
  const port = String(await freePort());
  const env = { ...settings, PORT: port, CHASQUI_WORKER_PORT: port };
  const child = stopAfterTest(spawnRole(role, env));
  await child.waitForOutput(READY[role]);
  return { child, env, url: `http://127.0.0.1:${port}` };
}

export function rolePids(child: ChasquiProcess, role: Role) {
  const pattern = new RegExp(`${READY[role].source}.*\\(process (\\d+)\\)`, "g");
  return [...child.output().matchAll(pattern)].map((match) => Number(match[1]));
}

export async function postgresIn(clusterFolder: string) {
  const postmaster = await readPostmaster(clusterFolder);
  if (!postmaster) throw new Error(`No server runs in ${clusterFolder}`);
  return { ...postmaster, url: socketUrl(postmaster.socketFolder) };
}

/** A zombie counts as ended: in a container, nothing may ever collect an orphan. */
export function isRunning(pid: number) {
  const { stdout, error } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  if (error) throw error;
  return /^[^Z]/.test(stdout.trim());
}

export function callApi(url: string, key: string, body?: object) {
  return createApiClient("", key).send(body ? "POST" : "GET", url, body);
}
