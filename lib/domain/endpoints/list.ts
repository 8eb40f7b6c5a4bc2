import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import type { Page, ReversibleQuery } from "@/lib/contracts/common/pages";
import type { EndpointQuery } from "@/lib/contracts/endpoints/listing";
import { databaseNow } from "@/lib/platform/database/sql";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { BY_ID, paginateRows } from "@/lib/domain/pagination";
import { activityByEndpoint } from "@/lib/domain/statistics/activity";
import { searching } from "./search";
import { endpointRelations, presentEndpoint, type EndpointRow } from "./stored";

export async function listEndpoints(
  context: Context,
  query: EndpointQuery & ReversibleQuery & { ids?: string[] },
): Promise<Page<Endpoint>> {
  const { prisma } = context.services.db;
  const { q, ids, policy, reversed } = query;
  const now = await databaseNow(prisma);
  const matching = { id: { in: ids }, tenant_id: visibleTenant(context, query.tenant_id), policy, deleted_at: null };
  const present = (row: EndpointRow): Endpoint => presentEndpoint(context, row, now);
  const page = await paginateRows(context, query, BY_ID, present, async (page, following) => {
    const listing = { ...page, where: { ...matching, ...following } };
    const narrowed = q ? await searching(context, listing, q, reversed) : listing;
    return prisma.endpoint.findMany({ ...narrowed, include: endpointRelations(now) });
  });
  if (!query.include_activity) return page;
  const activityOf = await activityByEndpoint(prisma, page.data);
  return { ...page, data: page.data.map((endpoint) => ({ ...endpoint, activity: activityOf(endpoint.id) })) };
}
