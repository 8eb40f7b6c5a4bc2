import type { Services } from "@/lib/platform/services";
import { LEASE_RENEWAL_MS } from "@/lib/queue/leases";
import { reap } from "@/lib/queue/reap";
import { startLoop, type Loop } from "@/worker/loop";

/** Takes up the claims of workers that stopped renewing them. */
export function startReaper({ db, log }: Services, onReaped: () => void): Loop {
  let lastRoundAt = -Infinity;
  return startLoop("reaper", log, async () => {
    // After an outage every lease has expired. Their workers get one round to renew them or to settle.
    await db.pool.query("select 1");
    const wasAway = performance.now() - lastRoundAt > 2 * LEASE_RENEWAL_MS;
    lastRoundAt = performance.now();
    if (!wasAway && (await reap(db.pool))) onReaped();
    return LEASE_RENEWAL_MS;
  });
}
