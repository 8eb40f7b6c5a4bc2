import { isPending } from "@/lib/contracts/history/deliveries";
import { nullOn } from "@/lib/contracts/common/problems";
import type { Context } from "@/lib/domain/context";
import { latestDeliveriesOf } from "@/lib/domain/deliveries/latest";
import { retryDelivery } from "@/lib/domain/deliveries/retry";
import { replayEvent, replayOperation } from "./replay";

/** Sends an event to an endpoint once more: as a replay, or as "retry now" while it is pending there. */
export async function resendEvent(
  context: Context,
  eventId: string,
  endpoint_id: string,
  reason: string,
): Promise<void> {
  const input = { endpoint_id, reason, outside_window: true };
  // The replay comes first, so that a repeat of its idempotency key does nothing.
  if (await replayEvent(context, eventId, input).catch(nullOn("replay_pending_work"))) return;
  const deliveries = await latestDeliveriesOf(context, eventId);
  const pending = deliveries.find((delivery) => delivery.endpoint_id === endpoint_id && isPending(delivery.status));
  if (pending) {
    const replay = replayOperation(pending.tenant_id, eventId, input);
    if (await retryDelivery(context, pending.id, replay).catch(nullOn("delivery_not_pending"))) return;
  }
  // It has ended meanwhile, or else other work is in the way and this says so.
  await replayEvent(context, eventId, input);
}
