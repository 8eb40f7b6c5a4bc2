import type { Services } from "@/lib/platform/services";
import { endExpiredBatch } from "@/lib/queue/pending/end-deliveries";
import { findStalledEndpoint, lockIfStalled } from "@/lib/queue/pending/stalled-endpoints";
import { transactBatch } from "@/lib/domain/transact";
import type { Progress } from "./progress";

/**
 * Finds the next endpoint that has been stalled since a time, and ends a batch of the pending deliveries that it had by then.
 */
export async function expireDeliveries(services: Services, since: Date, after: string): Promise<Progress<string>> {
  const { id, previous_id, stalled } = await findStalledEndpoint(services.db.prisma, since, after);
  if (id === null) return { reached: previous_id, done: true };
  if (!stalled) return { reached: id, done: false };
  const batch = await transactBatch(services, async (tx) =>
    (await lockIfStalled(tx, id, since)) ? endExpiredBatch(tx, id, since) : null,
  );
  const deliveries = batch?.endedIds.length;
  if (deliveries) services.log.warn({ endpointId: id, deliveries }, "Deliveries expired");
  return { reached: batch?.anyLeft ? previous_id : id, done: false };
}
