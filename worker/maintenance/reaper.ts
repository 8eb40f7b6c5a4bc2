import type { Services } from "@/lib/platform/services";
import { countExpired } from "@/lib/queue/count-expired";
import { LEASE_RENEWAL_MS } from "@/lib/queue/leases";
import { reap } from "@/lib/queue/reap";
import { startLoop, type Loop } from "@/worker/loop";
import { workerMetricsOf } from "@/worker/metrics";

/** Takes up the claims of workers that stopped renewing them. */
export function startReaper(services: Services, onReaped: () => void): Loop {
  const { db, log } = services;
  let lastRoundAt = -Infinity;
  let wasAway = false;
  return startLoop("reaper", log, async () => {
    const { attempts, lost, next_in_ms } = await countExpired(db.pool);
    // After an outage every lease has expired. Their workers get one round to renew them or to settle.
    wasAway = !wasAway && performance.now() - lastRoundAt > 2 * LEASE_RENEWAL_MS;
    lastRoundAt = performance.now();
    if (wasAway) return LEASE_RENEWAL_MS;
    if (attempts > 0 && (await reap(db.pool))) {
      workerMetricsOf(services).reaped.inc(lost);
      if (lost > 0) log.warn({ attempts: lost }, "Found attempts whose worker stored no result; repeating them");
      onReaped();
    }
    return Math.min((next_in_ms ?? Infinity) + 1, LEASE_RENEWAL_MS);
  });
}
