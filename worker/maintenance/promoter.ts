import type { Services } from "@/lib/platform/services";
import { promote } from "@/lib/queue/dispatch/promote";
import { startLoop, type Loop } from "@/worker/loop";

/** Another worker's retries and scheduled activations are noticed within this time. */
const LONGEST_PAUSE_MS = 750;
/** Retries that fall due one after another go in one batch. */
export const SHORTEST_PROMOTION_PAUSE_MS = 20;

export function startPromoter(services: Services, onWork: () => void, onCircuitClosed: () => void): Loop {
  return startLoop("promoter", services.log, async () => {
    const { woke, resuming, next_in_ms } = await promote(services.db.pool);
    if (woke) onWork();
    if (resuming) onCircuitClosed();
    return Math.min(Math.max(next_in_ms ?? Infinity, SHORTEST_PROMOTION_PAUSE_MS), LONGEST_PAUSE_MS);
  });
}
