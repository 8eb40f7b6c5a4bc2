import { z } from "zod";
import { idSchema } from "@/lib/contracts/common/fields";
import type { Page } from "@/lib/contracts/common/pages";
import type { Pause, PauseCounts, PauseQuery, PauseScope } from "@/lib/contracts/endpoints/pauses";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { requireVisibleEndpoint } from "@/lib/domain/endpoints/get";
import { paginate, type Order } from "@/lib/domain/pagination";
import { allOf, onlyRow, sql, type Sql } from "@/lib/platform/database/sql";
import { concerning, presentPause, RANK, selectPauses, type PauseRow } from "./stored";

const BY_RANK: Order<PauseRow, [number, string]> = {
  place: z.tuple([z.int32(), idSchema]),
  placeOf: (row) => [row.rank, row.id],
};

const SCOPES: Record<PauseScope, Sql> = {
  installation: sql`p.tenant_id is null`,
  tenant: sql`p.tenant_id is not null and p.endpoint_id is null`,
  endpoint: sql`p.endpoint_id is not null`,
};

/** The pauses in force. The installation's come first, so no number of customers' can push them off the first page. */
export async function listPauses(context: Context, query: PauseQuery): Promise<Page<Pause>> {
  const { endpoint_id, scope, by } = query;
  await requireVisibleEndpoint(context, endpoint_id);
  const matching = allOf([
    sql`p.ended_at is null`,
    concerning(visibleTenant(context, query.tenant_id)),
    endpoint_id &&
      sql`coalesce(p.endpoint_id = ${endpoint_id}, true) and exists (
        select from chasqui.endpoint e where e.id = ${endpoint_id} and coalesce(e.tenant_id = p.tenant_id, true))`,
    scope && SCOPES[scope],
    by && sql`p.by_customer = ${by === "customer"}`,
  ]);
  const fetch = (after: [number, string] | undefined, take: number): Promise<PauseRow[]> => {
    const following = after && sql`(${RANK} > ${after[0]} or ${RANK} = ${after[0]} and p.id < ${after[1]})`;
    return selectPauses(context.services.db.prisma, allOf([matching, following]), take);
  };
  return paginate(context, query, BY_RANK, fetch, (row) => presentPause(context, row));
}

export async function countPauses({ services, tenantId }: Context): Promise<PauseCounts> {
  return onlyRow(
    await services.db.prisma.$queryRaw<PauseCounts[]>`
      select count(*) filter (where not by_customer)::int as operator, count(*) filter (where by_customer)::int as customer
      from chasqui.pause p where p.ended_at is null and ${concerning(tenantId)}`,
  );
}
