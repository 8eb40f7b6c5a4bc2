import { setTimeout } from "node:timers/promises";

// For scripts. Tests have `expect.poll`.

type Condition = () => boolean | Promise<boolean>;

interface Polling {
  patienceMs?: number;
  intervalMs?: number;
  signal?: AbortSignal;
}

/** Waits for a condition, and says whether it came to hold in time. */
export async function comesToHold(condition: Condition, polling: Polling = {}): Promise<boolean> {
  const { patienceMs = 150_000, intervalMs = 20, signal } = polling;
  const giveUpAt = Date.now() + patienceMs;
  while (!(await condition())) {
    if (Date.now() > giveUpAt) return false;
    await setTimeout(intervalMs, undefined, { signal });
  }
  return true;
}

export async function until(what: string, condition: Condition, polling?: Polling): Promise<void> {
  if (!(await comesToHold(condition, polling))) throw new Error(`Gave up waiting for ${what}.`);
}
