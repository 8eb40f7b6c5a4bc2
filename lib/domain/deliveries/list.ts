import type { Delivery, DeliveryQuery } from "@/lib/contracts/history/deliveries";
import type { SearchPage } from "@/lib/contracts/common/pages";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { listOrSearch } from "@/lib/domain/payload-search";
import { raw, sql } from "@/lib/platform/database/sql";
import { deliveriesMatching } from "./filters";
import { ALL_DELIVERIES, presentDelivery, selectDeliveries } from "./select";
import { waitingDeliveries } from "@/lib/queue/pending/waiting-deliveries";

export async function listDeliveries(context: Context, query: DeliveryQuery): Promise<SearchPage<Delivery>> {
  const { status, endpoint_id, event_id } = query;
  const tenant_id = visibleTenant(context, query.tenant_id);
  const isWaiting = status === "queued" || status === "held";
  const source =
    isWaiting && !event_id && !query.ids ? waitingDeliveries(status, { tenant_id, endpoint_id }) : ALL_DELIVERIES;
  return listOrSearch(context, query, {
    table: sql`${source} d`,
    id: raw("d.id"),
    eventId: raw("d.event_id"),
    matching: await deliveriesMatching(context, query),
    withinOneTenant: Boolean(tenant_id ?? endpoint_id ?? event_id),
    select: (condition, limit) => selectDeliveries(context.services.db.prisma, condition, limit, source),
    present: (row) => presentDelivery(context, row),
  });
}
