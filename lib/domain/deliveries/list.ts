import type { Delivery, DeliveryQuery } from "@/lib/contracts/history/deliveries";
import type { SearchPage } from "@/lib/contracts/common/pages";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { listOrSearch } from "@/lib/domain/payload-search";
import { raw, sql, type Sql } from "@/lib/platform/database/sql";
import { deliveriesMatching } from "./filters";
import { mayBeOtherSuccess, newestAnsweredWith } from "./response-status";
import { ALL_DELIVERIES, NOT_ERASED, presentDelivery, selectDeliveries, type DeliveryRow } from "./select";
import { waitingDeliveries } from "@/lib/queue/pending/waiting-deliveries";

export async function listDeliveries(context: Context, query: DeliveryQuery): Promise<SearchPage<Delivery>> {
  const { prisma } = context.services.db;
  const { status, endpoint_id, event_id, response_status } = query;
  const tenant_id = visibleTenant(context, query.tenant_id);
  const isWaiting = status === "queued" || status === "held";
  const source =
    isWaiting && !event_id && !query.ids ? waitingDeliveries(status, { tenant_id, endpoint_id }) : ALL_DELIVERIES;
  const select = (condition: Sql, limit: number): Promise<DeliveryRow[]> => {
    if (isWaiting || !mayBeOtherSuccess(response_status)) return selectDeliveries(prisma, condition, limit, source);
    return prisma.$transaction(async (tx) => {
      const shown = sql`${condition} and ${NOT_ERASED}`;
      const newest = await newestAnsweredWith(tx, response_status, { tenant_id, endpoint_id }, shown, limit);
      return newest ? selectDeliveries(tx, sql`true`, limit, newest) : selectDeliveries(tx, condition, limit);
    });
  };
  return listOrSearch(context, query, {
    table: sql`${source} d`,
    id: raw("d.id"),
    eventId: raw("d.event_id"),
    matching: await deliveriesMatching(context, query),
    withinOneTenant: Boolean(tenant_id ?? endpoint_id ?? event_id),
    select,
    present: (row) => presentDelivery(context, row),
  });
}
