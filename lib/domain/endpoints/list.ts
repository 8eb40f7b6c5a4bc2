import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import type { Page, ReversibleQuery } from "@/lib/contracts/common/pages";
import type { EndpointQuery } from "@/lib/contracts/endpoints/listing";
import { allOf, databaseNow, sql } from "@/lib/platform/database/sql";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { BY_ID, paginate } from "@/lib/domain/pagination";
import { activityByEndpoint } from "@/lib/domain/statistics/activity";
import { findEndpointIds } from "./search";
import { endpointRelations, presentEndpoint, type EndpointRow } from "./stored";

export async function listEndpoints(
  context: Context,
  query: EndpointQuery & ReversibleQuery & { ids?: string[] },
): Promise<Page<Endpoint>> {
  const { prisma } = context.services.db;
  const { q, ids, policy, reversed } = query;
  const now = await databaseNow(prisma);
  const tenantId = visibleTenant(context, query.tenant_id);
  const where = allOf([
    sql`ep.deleted_at is null`,
    ids && sql`ep.id = any(${ids})`,
    tenantId && sql`ep.tenant_id = ${tenantId}`,
    policy && sql`ep.policy = ${policy}`,
  ]);
  const fetch = async (after: string | undefined, take: number): Promise<EndpointRow[]> =>
    prisma.endpoint.findMany({
      where: { id: { in: await findEndpointIds(context, { where, after, take, reversed }, q) } },
      orderBy: { id: reversed ? "asc" : "desc" },
      include: endpointRelations(now),
    });
  const page = await paginate(context, query, BY_ID, fetch, (row) => presentEndpoint(context, row, now));
  if (!query.include_activity) return page;
  const activityOf = await activityByEndpoint(prisma, page.data);
  return { ...page, data: page.data.map((endpoint) => ({ ...endpoint, activity: activityOf(endpoint.id) })) };
}
