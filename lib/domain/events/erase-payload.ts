import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { transact } from "@/lib/domain/transact";
import { cancelDeliveries } from "@/lib/queue/end-deliveries";
import { findEvent } from "./get";

/** Erases the payload and the responses, which may quote it, and cancels what is pending. The rest of the record stays. */
export async function erasePayload(context: Context, id: string, reason: string): Promise<void> {
  const { tenant_id } = await findEvent(context, id, false);
  await transact(context.services, async (tx) => {
    const { count } = await tx.event.updateMany({ where: { id, payload: { not: null } }, data: { payload: null } });
    if (count === 0) return;
    // A result that is being stored either commits before this, and is erased below, or sees the mark.
    const deliveries = await tx.$queryRaw<{ id: string }[]>`
      update chasqui.delivery set payload_erased = true
      where id = any(array(select id from chasqui.delivery where event_id = ${id} order by id for no key update))
      returning id`;
    const ids = deliveries.map((delivery) => delivery.id);
    await cancelDeliveries(tx, ids);
    await tx.attempt.updateMany({
      where: { delivery_id: { in: ids } },
      data: { response_body: null, response_headers: null },
    });
    await recordAudit(tx, context, { action: "event.payload_erased", tenantId: tenant_id, targetId: id, reason });
  });
}
