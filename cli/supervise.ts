import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "./message-of";

export interface Supervised {
  exited: Promise<unknown>;
  /** Asks it to stop. `exited` tells when it has. */
  stop(): void;
}

export interface Supervisor {
  /** Replaces the running process without counting that as a crash. */
  restart(): void;
  stop(): Promise<void>;
}

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 30_000;
const STEADY_AFTER_MS = 60_000;

export function restartDelay(crashesInARow: number): number {
  return Math.min(FIRST_DELAY_MS * 2 ** (crashesInARow - 1), LONGEST_DELAY_MS);
}

/** Keeps a process running. Failing to start the first time rejects, because trying again would not cure it. */
export async function supervise(name: string, start: () => Promise<Supervised>): Promise<Supervisor> {
  let current: Supervised | undefined = await start();
  let stopping = false;
  let interruption = new AbortController();

  async function keepRunning(): Promise<void> {
    for (let crashes = 0; ;) {
      const startedAt = Date.now();
      await current?.exited;
      current = undefined;
      if (!interruption.signal.aborted) {
        crashes = Date.now() - startedAt > STEADY_AFTER_MS ? 1 : crashes + 1;
        console.error(`The ${name} stopped unexpectedly. Starting it again in ${restartDelay(crashes)} ms.`);
        await sleep(restartDelay(crashes), undefined, { signal: interruption.signal }).catch(() => undefined);
      }
      if (stopping) return;
      interruption = new AbortController();
      current = await start().catch((error: unknown) => void console.error(messageOf(error)));
      if (interruption.signal.aborted) current?.stop();
    }
  }

  function interrupt(): void {
    interruption.abort();
    current?.stop();
  }

  const finished = keepRunning();
  return {
    restart: interrupt,
    stop(): Promise<void> {
      stopping = true;
      interrupt();
      return finished;
    },
  };
}
