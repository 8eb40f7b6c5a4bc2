import { transact } from "@/lib/domain/transact";
import type { Services } from "@/lib/platform/services";
import { endAbandonedBatch } from "@/lib/queue/pending/end-deliveries";

/**
 * Ends what was pending before the endpoint's generation. Call it after the change has committed: from then on nothing
 * older is armed, and whatever this misses, by a crash or a racing publish, is ended by the claim that finds it.
 */
export async function abandonPending(
  services: Services,
  endpoint: { id: string; generation: number },
  reason: "url_changed" | "endpoint_deleted",
): Promise<void> {
  while (await transact(services, (tx) => endAbandonedBatch(tx, endpoint, reason)));
}
