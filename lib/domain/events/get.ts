import type { EventDetail } from "@/lib/contracts/history/events";
import { JsonText } from "@/lib/contracts/common/json-text";
import { found, Problem } from "@/lib/contracts/common/problems";
import { listWithdrawals } from "@/lib/domain/withdrawals/list";
import { allOf, sql } from "@/lib/platform/database/sql";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { presentDelivery, selectDeliveries } from "@/lib/domain/deliveries/select";
import { UID_OPERATION } from "@/lib/domain/idempotency/keys";
import { EVENT_NOT_ERASED, presentEvent, selectEvents, type EventRow } from "./select";

export async function findEvent({ services, tenantId }: Context, id: string, withPayload: boolean): Promise<EventRow> {
  const condition = allOf([sql`e.id = ${id}`, tenantId && sql`e.tenant_id = ${tenantId}`]);
  const [row] = await selectEvents(services.db.prisma, condition, 1, withPayload);
  return found(row);
}

/** The id of the tenant's event that has this id or, failing that, this uid. */
export async function resolveEvent(context: Context, tenantId: string, idOrUid: string): Promise<string> {
  visibleTenant(context, tenantId);
  const [row] = await context.services.db.prisma.$queryRaw<{ id: string }[]>`
    select id from chasqui.event e where ${EVENT_NOT_ERASED} and tenant_id || '' = ${tenantId} and id = any(array[${idOrUid}, (
      select result from chasqui.idempotency_key
      where tenant_id = ${tenantId} and operation = ${UID_OPERATION} and key = ${idOrUid})] collate "C")
    order by id = ${idOrUid} desc limit 1`;
  return found(row).id;
}

export async function getEvent(context: Context, id: string, withPayload: boolean): Promise<EventDetail> {
  // In this order, an event that retention deletes meanwhile is not found, instead of seeming to have no deliveries.
  const deliveries = await selectDeliveries(context.services.db.prisma, sql`d.event_id = ${id}`, null);
  const row = await findEvent(context, id, withPayload);
  const payload = row.payload === null ? null : new JsonText(row.payload);
  return {
    ...presentEvent(context, row),
    payload: withPayload ? payload : undefined,
    deliveries: deliveries.map((delivery) => presentDelivery(context, delivery)),
    withdrawals: row.withdrawn ? await listWithdrawals(context, id) : [],
  };
}

export async function getPayload(context: Context, id: string): Promise<string> {
  const { payload } = await findEvent(context, id, true);
  if (payload === null) throw new Problem("payload_erased");
  return payload;
}
