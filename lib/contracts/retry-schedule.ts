import type { Policy } from "./policy";

const MAX_PLANNED_DELAYS = 500;
const LONGEST_RETRY_AFTER_SECONDS = 3600;

export interface RetryProgress {
  /** Attempts that count against the policy, including the one that just failed. */
  failedAttempts: number;
  /** Measured at the end of the attempt that just failed. */
  secondsSinceFirstAttempt: number;
}

/** The wait from the end of a failed attempt to the next one, or null when the policy gives up. */
export function nextRetryDelaySeconds(
  { retry, jitter }: Policy,
  { failedAttempts, secondsSinceFirstAttempt }: RetryProgress,
  random: () => number = Math.random,
): number | null {
  const spread = 1 + jitter * (2 * random() - 1);
  if ("delays_seconds" in retry) {
    const listed = retry.delays_seconds[failedAttempts - 1];
    return listed === undefined ? null : listed * spread;
  }
  // Capped before the jitter too, so that retries at the ceiling still spread out.
  const planned = Math.min(retry.first_seconds * retry.factor ** (failedAttempts - 1), retry.max_seconds);
  const delay = Math.min(planned * spread, retry.max_seconds);
  return secondsSinceFirstAttempt + delay > retry.give_up_seconds ? null : delay;
}

/** A planned delay, once the receiver has asked for a wait. That never brings it forward, or past the give-up time. */
export function postponedDelaySeconds(
  { retry }: Policy,
  { secondsSinceFirstAttempt }: RetryProgress,
  plannedSeconds: number,
  askedSeconds: number,
): number {
  const secondsLeft = "give_up_seconds" in retry ? retry.give_up_seconds - secondsSinceFirstAttempt : Infinity;
  return Math.max(plannedSeconds, Math.min(askedSeconds, LONGEST_RETRY_AFTER_SECONDS, secondsLeft));
}

/** The delays when every attempt fails at once and there is no jitter; at most the first 500. */
export function plannedDelaysSeconds(policy: Policy): number[] {
  const steady = { ...policy, jitter: 0 };
  const delays: number[] = [];
  let secondsSinceFirstAttempt = 0;
  while (delays.length < MAX_PLANNED_DELAYS) {
    const delay = nextRetryDelaySeconds(steady, { failedAttempts: delays.length + 1, secondsSinceFirstAttempt });
    if (delay === null) break;
    delays.push(delay);
    secondsSinceFirstAttempt += delay;
  }
  return delays;
}
