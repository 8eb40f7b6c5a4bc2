import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import which from "which";
import type { Role } from "@/cli/role-process";
import { bundle } from "@/launcher/bundle.mjs";
import { runProgram } from "@/launcher/run-program.mjs";
import { ROLE_NODE_FLAGS } from "@/cli/role-flags";
import type { Environment } from "@/lib/platform/settings";
import { spawnProcess, spawnRole, type ChasquiProcess } from "../support/processes";
import { BASELINES_FOLDER } from "./baselines/queue";
import type { DialectName } from "./dialects";
import { startCommandOf } from "./rivals/server";

/** What a contender needs besides PostgreSQL. */
export interface Extra {
  env: Environment;
  pids: Record<string, number>;
  stop(): Promise<void>;
}

interface Entrant {
  name: string;
  /** The part of the events that it is given, so that a slow one does not take all day. */
  share: number;
}

/** Chasqui or a baseline: a web process and a worker, which the benchmark starts itself. */
export interface OwnContender extends Entrant {
  spawn(role: Role, env: Environment): ChasquiProcess;
  startExtra?(): Promise<Extra>;
}

/** Another product, which a command of the user's starts. */
export interface Rival extends Entrant {
  dialect: Exclude<DialectName, "chasqui">;
}

export type Contender = OwnContender | Rival;

export function isRival(contender: Contender): contender is Rival {
  return "dialect" in contender;
}

export const CHASQUI: OwnContender = { name: "Chasqui", share: 1, spawn: spawnRole };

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

function baseline(name: string, share: number, startExtra?: OwnContender["startExtra"]): OwnContender {
  const spawn = (role: Role, env: Environment): ChasquiProcess =>
    spawnProcess(process.execPath, [...ROLE_NODE_FLAGS, bundle("e2e/bench/baselines/main.ts"), role, name], env, {
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
  return { name, share, spawn, startExtra };
}

export const RELAY = baseline("Relay", 1);

export const CONTENDERS: Record<string, Contender> = {
  chasqui: CHASQUI,
  "pg-boss": baseline("pg-boss", 0.5),
  bullmq: baseline("BullMQ", 0.4, startRedis),
  graphile: baseline("Graphile Worker", 0.2),
  relay: RELAY,
  svix: { name: "Svix", share: 0.3, dialect: "svix" },
  outpost: { name: "Outpost", share: 0.3, dialect: "outpost" },
  convoy: { name: "Convoy", share: 0.1, dialect: "convoy" },
};

export async function prepareContenders(contenders: Contender[]): Promise<void> {
  // A missing command stops the run now, not when that rival's turn comes.
  contenders.filter(isRival).forEach(startCommandOf);
  const baselines = contenders.filter(
    (contender): contender is OwnContender => !isRival(contender) && contender !== CHASQUI,
  );
  if (baselines.some(({ startExtra }) => startExtra === startRedis) && !which.sync("redis-server", { nothrow: true })) {
    throw new Error("BullMQ needs redis-server. Install it, or leave BullMQ out with --contenders.");
  }
  if (baselines.length > 0 && !existsSync(join(BASELINES_FOLDER, "node_modules"))) {
    await runProgram("npm", ["ci", "--prefix", BASELINES_FOLDER], { toStderr: true });
  }
}
