import type { Delivery, DeliveryFilters, DeliveryQuery, DeliveryStatus } from "@/lib/contracts/deliveries";
import type { Page } from "@/lib/contracts/pages";
import { allOf, raw, sql, type Sql } from "@/lib/platform/database/sql";
import { LEASED_ATTEMPTS } from "@/lib/queue/fragments";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { requireVisibleEndpoint } from "@/lib/domain/endpoints/get";
import { requireVisibleEvent } from "@/lib/domain/events/get";
import { BY_ID, paginate } from "@/lib/domain/pagination";
import { presentDelivery, REPORTED_STATUS, selectDeliveries } from "./select";

/** Where to look for each status without reading the whole history. Each may find too many, never too few. */
const CANDIDATES: Record<DeliveryStatus, string> = {
  queued: "d.status = 'queued' and d.id in (select delivery_id from chasqui.ready)",
  sending: `d.id = any(array(select delivery_id from ${LEASED_ATTEMPTS} leased))`,
  retrying: "d.unusual_status = 'retrying'",
  held: "d.id in (select delivery_id from chasqui.ready union all select delivery_id from chasqui.later)",
  delivered: "d.status = 'delivered'",
  failed: "d.unusual_status = 'failed'",
  skipped: "d.unusual_status = 'skipped'",
};

export async function deliveriesMatching(context: Context, filters: DeliveryFilters): Promise<Sql> {
  const { endpoint_id, event_id, status, type, response_status, since, until } = filters;
  const tenantId = visibleTenant(context, filters.tenant_id);
  await requireVisibleEndpoint(context, endpoint_id);
  await requireVisibleEvent(context, event_id);
  return allOf([
    tenantId && sql`d.tenant_id = ${tenantId}`,
    endpoint_id && sql`d.endpoint_id = ${endpoint_id}`,
    event_id && sql`d.event_id = ${event_id}`,
    status && sql`${raw(CANDIDATES[status])} and ${REPORTED_STATUS} = ${status}`,
    type && sql`d.event_type = ${type}`,
    response_status &&
      sql`${raw(response_status === 200 ? "d.last_response_status" : "d.unusual_response_status")} = ${response_status}`,
    since && sql`d.created_at >= ${since}`,
    until && sql`d.created_at < ${until}`,
  ]);
}

export async function listDeliveries(context: Context, query: DeliveryQuery): Promise<Page<Delivery>> {
  const matching = await deliveriesMatching(context, query);
  return paginate(
    context,
    query,
    BY_ID,
    (after, take) =>
      selectDeliveries(context.services.db.prisma, allOf([matching, after && sql`d.id < ${after}`]), take),
    (row) => presentDelivery(context.locale, row),
  );
}
