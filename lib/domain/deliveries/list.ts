import type { Delivery, DeliveryQuery } from "@/lib/contracts/deliveries";
import type { SearchPage } from "@/lib/contracts/pages";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { listOrSearch } from "@/lib/domain/payload-search";
import { raw } from "@/lib/platform/database/sql";
import { deliveriesMatching } from "./filters";
import { presentDelivery, selectDeliveries } from "./select";

export async function listDeliveries(context: Context, query: DeliveryQuery): Promise<SearchPage<Delivery>> {
  return listOrSearch(context, query, {
    table: raw("chasqui.delivery d"),
    id: raw("d.id"),
    eventId: raw("d.event_id"),
    matching: await deliveriesMatching(context, query),
    withinOneTenant: Boolean(visibleTenant(context, query.tenant_id) ?? query.endpoint_id ?? query.event_id),
    select: (condition, limit) => selectDeliveries(context.services.db.prisma, condition, limit),
    present: (row) => presentDelivery(context.locale, row),
  });
}
