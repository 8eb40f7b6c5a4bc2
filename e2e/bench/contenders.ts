import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import which from "which";
import { bundle } from "@/launcher/bundle.mjs";
import { runProgram } from "@/launcher/run-program.mjs";
import { ROLE_NODE_FLAGS } from "@/cli/role-flags";
import type { Environment } from "@/lib/platform/settings";
import { spawnProcess, spawnRole, type ChasquiProcess, type Role } from "../support/processes";
import { BASELINES_FOLDER } from "./baselines/queue";

/** What a contender needs besides PostgreSQL. */
export interface Extra {
  env: Environment;
  pids: Record<string, number>;
  stop(): Promise<void>;
}

export interface Contender {
  name: string;
  /** The part of the events that it is given, so that a slow one does not take all day. */
  share: number;
  spawn(role: Role, env: Environment): ChasquiProcess;
  startExtra?(): Promise<Extra>;
}

export const CHASQUI: Contender = { name: "Chasqui", share: 1, spawn: spawnRole };

async function startRedis(): Promise<Extra> {
  const folder = await mkdtemp(join(tmpdir(), "chasqui-redis-"));
  const socket = join(folder, "redis.sock");
  const flags = ["--port", "0", "--unixsocket", socket, "--dir", folder, "--appendonly", "yes", "--save", ""];
  const redis = spawnProcess("redis-server", flags, {});
  await redis.waitForOutput(/ready to accept connections/i);
  return {
    env: { REDIS_SOCKET: socket },
    pids: { Redis: redis.pid },
    stop: () => redis.stop().then(() => rm(folder, { recursive: true })),
  };
}

function baseline(name: string, share: number, startExtra?: Contender["startExtra"]): Contender {
  const spawn = (role: Role, env: Environment): ChasquiProcess =>
    spawnProcess(process.execPath, [...ROLE_NODE_FLAGS, bundle("e2e/bench/baselines/main.ts"), role, name], env, {
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
  return { name, share, spawn, startExtra };
}

export const CONTENDERS: Record<string, Contender> = {
  chasqui: CHASQUI,
  "pg-boss": baseline("pg-boss", 0.5),
  bullmq: baseline("BullMQ", 0.4, startRedis),
  graphile: baseline("Graphile Worker", 0.2),
};

export async function prepareContenders(contenders: Contender[]): Promise<void> {
  if (
    contenders.some(({ startExtra }) => startExtra === startRedis) &&
    !which.sync("redis-server", { nothrow: true })
  ) {
    throw new Error("BullMQ needs redis-server. Install it, or leave BullMQ out with --contenders.");
  }
  if (contenders.some((contender) => contender !== CHASQUI) && !existsSync(join(BASELINES_FOLDER, "node_modules"))) {
    await runProgram("npm", ["ci", "--prefix", BASELINES_FOLDER], { toStderr: true });
  }
}
