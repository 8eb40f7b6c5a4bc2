import type { Services } from "@/lib/platform/services";
import { ringWorkers } from "@/lib/queue/doorbell";
import { promote } from "@/lib/queue/promote";
import { startLoop, type Loop } from "@/worker/loop";

/** Another worker's retries and scheduled activations are noticed within this time. */
const LONGEST_PAUSE_MS = 500;
/** Retries that fall due one after another go in one batch. */
export const SHORTEST_PROMOTION_PAUSE_MS = 20;

export function startPromoter(services: Services, onWork: () => void): Loop {
  return startLoop("promoter", services.log, async () => {
    const { woke, next_in_ms } = await promote(services.db.pool);
    if (woke) {
      onWork();
      ringWorkers(services);
    }
    return Math.min(Math.max(next_in_ms ?? Infinity, SHORTEST_PROMOTION_PAUSE_MS), LONGEST_PAUSE_MS);
  });
}
