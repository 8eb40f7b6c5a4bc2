import { stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";

export type Release = () => Promise<void>;

/** The holder touches its lock every second. One that is left alone for five belonged to a killed process. */
const HEARTBEAT = { update: 1000, stale: 5000, realpath: false };

function stopAfterLosingLock(): void {
  console.error("This process lost its lock on the data folder, and is stopping.");
  process.kill(process.pid, "SIGTERM");
}

async function attempt(path: string): Promise<Release | undefined> {
  try {
    const release = await lock(path, { ...HEARTBEAT, onCompromised: stopAfterLosingLock });
    // Releasing fails only for a lock that was lost, which has been reported.
    return () => release().catch(() => undefined);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ELOCKED") return undefined;
    throw error;
  }
}

/** Takes the lock, waiting out a dead holder. Resolves to nothing as soon as the holder proves to be alive. */
export async function lockUnlessHeld(path: string): Promise<Release | undefined> {
  let firstBeat: number | undefined;
  for (;;) {
    const release = await attempt(path);
    if (release) return release;
    const beat = (await stat(`${path}.lock`).catch(() => undefined))?.mtimeMs;
    firstBeat ??= beat;
    if (beat !== undefined && beat !== firstBeat) return undefined;
    await sleep(100);
  }
}

export async function waitForLock(path: string): Promise<Release> {
  for (;;) {
    const release = await lockUnlessHeld(path);
    if (release) return release;
  }
}
