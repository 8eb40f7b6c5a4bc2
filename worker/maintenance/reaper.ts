import type { Services } from "@/lib/platform/services";
import { findExpired, reap } from "@/lib/queue/dispatch/reap";
import { startLoop, type Loop } from "@/worker/loop";
import { workerMetricsOf } from "@/worker/metrics";

/** A database that is only slow makes every round late, and must not put reaping off for ever. */
const MOST_GRACES_IN_A_ROW = 10;

/** Takes up the claims of workers that stopped renewing them. */
export function startReaper(services: Services, onReaped: () => void): Loop {
  const { db, log } = services;
  const { renewalMs } = services.settings.timing;
  let lastRoundAt = -Infinity;
  let graces = 0;
  return startLoop("reaper", log, async () => {
    const { attempts, next_in_ms } = await findExpired(db.pool);
    const wasAway = performance.now() - lastRoundAt > 2 * renewalMs;
    lastRoundAt = performance.now();
    // After an outage every lease has expired. Their workers get one round to renew them or to settle.
    if (wasAway && ++graces <= MOST_GRACES_IN_A_ROW) return renewalMs;
    graces = 0;
    if (attempts.length > 0) {
      await reap(db.pool, attempts);
      const lost = attempts.filter((attempt) => attempt.lost).length;
      workerMetricsOf(services).reaped.inc(lost);
      if (lost > 0) log.warn({ attempts: lost }, "Found attempts whose worker stored no result; repeating them");
      onReaped();
    }
    return Math.min((next_in_ms ?? Infinity) + 1, renewalMs);
  });
}
