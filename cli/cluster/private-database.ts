import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "@/cli/message-of";
import type { InstallConsent } from "@/cli/system-packages";
import { type Cluster, startCluster, withCleanUp } from "./cluster";
import { lockUnlessHeld, type Release, waitForLock } from "./folder-lock";
import { readPostmaster, socketUrl } from "./postmaster-file";

/**
 * Two locks guard a data folder. `running` is held by whoever runs its cluster. `turn` is held while `start` brings it
 * up, and for the whole of a short command, so that neither sees the cluster half started or has it taken away.
 */
async function takeTurn(dataDir: string): Promise<Release> {
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    return await waitForLock(join(dataDir, "turn"));
  } catch (cause) {
    throw new Error(`CHASQUI_DATA_DIR must be a folder that this user can write to: ${messageOf(cause)}`, { cause });
  }
}

async function startUnlessRunning(dataDir: string, install: InstallConsent): Promise<Cluster | undefined> {
  const release = await lockUnlessHeld(join(dataDir, "running"));
  return release && withCleanUp(startCluster(join(dataDir, "postgres"), { install }), release);
}

async function joinRunning(dataDir: string): Promise<Cluster> {
  const postmaster = await readPostmaster(join(dataDir, "postgres"));
  if (!postmaster?.ready) throw new Error("The private database is restarting or stopping. Try again in a moment.");
  return { url: socketUrl(postmaster.socketFolder), stop: () => Promise.resolve() };
}

/** For `start`, which runs the cluster and refuses to share it. */
export async function ownPrivateDatabase(dataDir: string, install: InstallConsent): Promise<Cluster> {
  const endTurn = await takeTurn(dataDir);
  const cluster = await startUnlessRunning(dataDir, install).finally(endTurn);
  if (cluster) return cluster;
  throw new Error(`Another Chasqui is already using ${dataDir}. Stop it, or set CHASQUI_DATA_DIR to another folder.`);
}

/** For a short command, which joins the running cluster or runs it for as long as it needs. */
export async function borrowPrivateDatabase(dataDir: string): Promise<Cluster> {
  const endTurn = await takeTurn(dataDir);
  const opening = startUnlessRunning(dataDir, "ask").then((cluster) => cluster ?? joinRunning(dataDir));
  return withCleanUp(opening, endTurn);
}
