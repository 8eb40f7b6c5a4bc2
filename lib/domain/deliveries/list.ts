import type { Delivery, DeliveryQuery } from "@/lib/contracts/history/deliveries";
import type { SearchPage } from "@/lib/contracts/common/pages";
import { coveredByReplay } from "@/lib/domain/bulk-operations/covered";
import type { Context } from "@/lib/domain/context";
import { BY_ID, paginate } from "@/lib/domain/pagination";
import { listOrSearch } from "@/lib/domain/payload-search";
import { allOf, raw, sql } from "@/lib/platform/database/sql";
import { conditionOf } from "./filters";
import { selectNewest, sourceOf } from "./newest";
import { presentDelivery, selectDeliveries, type DeliveryRow } from "./select";
import { visibleFilters } from "./visible-filters";

export async function listDeliveries(context: Context, query: DeliveryQuery): Promise<SearchPage<Delivery>> {
  const { prisma } = context.services.db;
  const filters = await visibleFilters(context, query);
  const replayed = filters.replay_id && (await coveredByReplay(prisma, context, filters.replay_id));
  const present = (row: DeliveryRow): Delivery => presentDelivery(context, row);
  if (!query.q) {
    const fetch = (after: string | undefined, take: number): Promise<DeliveryRow[]> =>
      selectNewest(context, filters, allOf([replayed, after && sql`d.id < ${after}`]), take);
    return paginate(context, query, BY_ID, fetch, present);
  }
  return listOrSearch(context, query, {
    table: sql`${sourceOf(filters)} d`,
    id: raw("d.id"),
    eventId: raw("d.event_id"),
    matching: allOf([conditionOf(filters), replayed]),
    select: (condition, limit) => selectDeliveries(prisma, condition, limit),
    present,
  });
}
