import type { Endpoint, EndpointQuery } from "@/lib/contracts/endpoints/endpoints";
import type { Page, ReversibleQuery } from "@/lib/contracts/common/pages";
import { databaseNow } from "@/lib/platform/database/sql";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { BY_ID, idsBefore, paginate } from "@/lib/domain/pagination";
import { activityByEndpoint } from "@/lib/domain/statistics/activity";
import { searching } from "./search";
import { endpointRelations, presentEndpoint } from "./stored";

export async function listEndpoints(
  context: Context,
  query: EndpointQuery & ReversibleQuery & { ids?: string[] },
): Promise<Page<Endpoint>> {
  const { prisma } = context.services.db;
  const { q } = query;
  const now = await databaseNow(prisma);
  const page = await paginate(
    context,
    query,
    BY_ID,
    async (after, take) => {
      const where = {
        id: { ...idsBefore(after, query.reversed), in: query.ids },
        tenant_id: visibleTenant(context, query.tenant_id),
        policy: query.policy,
        deleted_at: null,
      };
      const listing = { where, orderBy: { id: query.reversed ? "asc" : "desc" }, take } as const;
      const narrowed = q ? await searching(context, listing, q) : listing;
      return prisma.endpoint.findMany({ ...narrowed, include: endpointRelations(now) });
    },
    (row) => presentEndpoint(context, row, now),
  );
  if (!query.include_activity) return page;
  const activityOf = await activityByEndpoint(
    prisma,
    page.data.map(({ id }) => id),
  );
  return { ...page, data: page.data.map((endpoint) => ({ ...endpoint, activity: activityOf(endpoint.id) })) };
}
