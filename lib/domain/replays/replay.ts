import type { Delivery } from "@/lib/contracts/history/deliveries";
import { found, Problem } from "@/lib/contracts/common/problems";
import type { ReplayInput } from "@/lib/contracts/history/replays";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { getDelivery } from "@/lib/domain/deliveries/get";
import { shownUrls } from "@/lib/domain/deliveries/select";
import { lockEndpoint, readEndpoint } from "@/lib/domain/endpoints/lock";
import { findEvent } from "@/lib/domain/events/get";
import { transactOnce, type Operation } from "@/lib/domain/idempotency";
import { ringWorkers } from "@/lib/queue/dispatch/doorbell";
import { enqueueReplays } from "@/lib/queue/publishing/enqueue-replays";
import { probeWith } from "@/lib/queue/circuits/probes";
import { assessReplay, type Assessment } from "./assess";
import { recordReplay } from "./stored";

export function replayOperation(tenantId: string, eventId: string, input: ReplayInput): Operation {
  const { endpoint_id, reason, outside_window = false } = input;
  return { name: "replay", tenantId, input: { eventId, endpoint_id, reason, outside_window } };
}

export async function replayEvent(context: Context, eventId: string, input: ReplayInput): Promise<Delivery> {
  const { endpoint_id, reason, outside_window = false } = input;
  const { tenant_id, type } = await findEvent(context, eventId, false);
  const delivery = await transactOnce(context, replayOperation(tenant_id, eventId, input), async (tx) => {
    const locked = await lockEndpoint(tx, context, endpoint_id);
    const { refusal, outsideWindow } = await assessReplay(tx, locked, eventId, outside_window);
    if (refusal) throw refusal;
    const replayId = await recordReplay(tx, context, locked, reason);
    const wanted = [{ endpoint_id, event_id: eventId }];
    const [id] = await enqueueReplays(tx, { replayId, wanted, inBackground: false });
    // The event was withdrawn, erased or deleted meanwhile.
    if (id === undefined)
      throw (await assessReplay(tx, locked, eventId, true)).refusal ?? new Problem("payload_erased");
    await probeWith(tx, { id, endpoint_id });
    const details = { reason, type, endpoint_id, delivery_id: id, outside_window: outsideWindow };
    await recordAudit(tx, context, "event.replayed", { id: eventId, tenant_id }, details);
    return getDelivery(context, id, tx);
  });
  ringWorkers(context.services);
  // A repeat gets the answer of whoever asked first, who may have been allowed to see more.
  return { ...delivery, ...shownUrls(context, delivery) };
}

/** What a replay would meet, without making one. */
export async function checkReplay(context: Context, eventId: string, endpointId: string): Promise<Assessment> {
  const { prisma } = context.services.db;
  await findEvent(context, eventId, false);
  return assessReplay(prisma, found(await readEndpoint(prisma, context, endpointId)), eventId, true);
}
