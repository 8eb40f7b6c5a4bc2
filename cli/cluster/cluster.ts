import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { supervise } from "@/cli/supervise";
import type { InstallConsent } from "@/cli/system-packages";
import { accountFor, handOver } from "./account";
import { initialise } from "./initialise";
import { SOCKET_FOLDER_PREFIX, socketUrl } from "./postmaster-file";
import { findPrograms } from "./programs";
import { startServer } from "./server";
import type { PreparedCluster } from "./spawn-program";

export interface Cluster {
  /** The database `postgres`, as its superuser. It stays the same when the server restarts. */
  url: string;
  stop(): Promise<void>;
}

export interface ClusterOptions {
  install?: InstallConsent;
  /** False turns fsync off, for data that is thrown away. */
  durable?: boolean;
}

async function dataVersion(folder: string): Promise<number | undefined> {
  const file = join(folder, "data", "PG_VERSION");
  return existsSync(file) ? Number(await readFile(file, "utf8")) : undefined;
}

/** Finds PostgreSQL's programs, and creates the cluster in `folder` if need be. */
export async function prepareCluster(
  folder: string,
  { install = "no", durable = true }: ClusterOptions = {},
): Promise<PreparedCluster> {
  const version = await dataVersion(folder);
  const programs = await findPrograms(accountFor(folder), version, install);
  // Looked up again, because installing the programs may have added the user `postgres`.
  const prepared = { folder, programs, account: accountFor(folder) };
  await mkdir(folder, { recursive: true, mode: 0o700 });
  handOver(folder, prepared.account);
  if (!version) await initialise(prepared, durable);
  return prepared;
}

/** Runs `cleanUp` once the cluster has stopped, or has failed to start. */
export async function withCleanUp(starting: Promise<Cluster>, cleanUp: () => Promise<void>): Promise<Cluster> {
  try {
    const cluster = await starting;
    return { url: cluster.url, stop: () => cluster.stop().finally(cleanUp) };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}

function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}

async function superviseServer(prepared: PreparedCluster, socketFolder: string, durable: boolean): Promise<Cluster> {
  handOver(socketFolder, prepared.account);
  const supervisor = await supervise("database", async () => {
    const { child, exited } = await startServer(prepared, socketFolder, { fsync: durable ? "on" : "off" });
    return { exited, stop: (): boolean => child.kill("SIGINT") };
  });
  return { url: socketUrl(socketFolder), stop: () => supervisor.stop() };
}

/** Runs PostgreSQL in `folder`, creating the cluster if need be. The caller makes sure that nobody else does. */
export async function startCluster(folder: string, { install, durable = true }: ClusterOptions = {}): Promise<Cluster> {
  const prepared = await prepareCluster(folder, { install, durable });
  const socketFolder = await mkdtemp(SOCKET_FOLDER_PREFIX);
  return withCleanUp(superviseServer(prepared, socketFolder, durable), () => removeFolder(socketFolder));
}

/** A cluster in a temporary folder, which stopping it deletes. */
export async function startTemporaryCluster(options?: ClusterOptions): Promise<Cluster> {
  const folder = await mkdtemp(join(tmpdir(), "chasqui-cluster-"));
  return withCleanUp(startCluster(folder, options), () => removeFolder(folder));
}
