import type { DeliveryFilters } from "@/lib/contracts/history/deliveries";
import type { Context } from "@/lib/domain/context";
import { Prisma } from "@/lib/platform/database/generated/client";
import { sql, type Sql } from "@/lib/platform/database/sql";
import { waitingDeliveries } from "@/lib/queue/pending/waiting-deliveries";
import { conditionOf } from "./filters";
import { newestAnsweredWith, spellOutClasses } from "./response-status";
import { ALL_DELIVERIES, NOT_ERASED, selectDeliveries, type DeliveryRow } from "./select";

// An index gives the deliveries of one value newest first, but not those of several. For several, PostgreSQL would either
// sort every match or walk the whole history. So a page is merged from the newest of each value.

/** Each costs a little to plan and to read. */
const MOST_BRANCHES = 40;

/** The filters that have an index with the id, those whose values are likeliest to be rare first. */
const SPLIT_BY = [
  "status",
  "response_status",
  "error",
  "reason",
  "trigger",
  "endpoint_id",
  "tenant_id",
  "type",
] as const;

/** Filters that together match what these do, and nothing twice. As many of their lists as can be have one value. */
function branchesOf(filters: DeliveryFilters): DeliveryFilters[] {
  let branches = [filters];
  for (const name of SPLIT_BY) {
    if (!filters[name]) continue;
    const values = [...new Set<unknown>(filters[name])];
    if (branches.length * values.length > MOST_BRANCHES) continue;
    branches = branches.flatMap((branch) => values.map((value) => ({ ...branch, [name]: [value] })));
  }
  return branches;
}

/** The table to find the filters' deliveries in, or what stands in for it where no index would find them. */
export function sourceOf(filters: DeliveryFilters): Sql {
  const [status, ...others] = filters.status ?? [];
  const isWaiting = (status === "queued" || status === "held") && others.length === 0;
  return isWaiting && !filters.event_id && !filters.ids ? waitingDeliveries(status, filters) : ALL_DELIVERIES;
}

/** The newest deliveries that meet both the filters, which `visibleFilters` has passed, and a further condition. */
export function selectNewest(
  { services }: Context,
  filters: DeliveryFilters,
  further: Sql,
  limit: number,
): Promise<DeliveryRow[]> {
  const { prisma } = services.db;
  const { event_id, ids, response_status, ...rest } = filters;
  const isPlain = !(response_status ?? rest.error ?? rest.reason ?? rest.trigger) && branchesOf(rest).length === 1;
  if (event_id ?? ids ?? isPlain) {
    return selectDeliveries(prisma, sql`${conditionOf(filters)} and ${further}`, limit, sourceOf(filters));
  }

  return prisma.$transaction(async (tx) => {
    // The planner does not know that errors go with failures. Expecting few rows, it would read them all and sort them.
    await tx.$executeRaw`set local enable_bitmapscan = off`;
    const statuses = response_status && (await spellOutClasses(tx, response_status));
    const newest: Sql[] = [];
    for (const branch of branchesOf({ ...rest, response_status: statuses })) {
      const shown = sql`${conditionOf(branch)} and ${further} and ${NOT_ERASED}`;
      let source = sourceOf(branch);
      if (source === ALL_DELIVERIES) source = (await newestAnsweredWith(tx, branch, shown, limit)) ?? source;
      newest.push(sql`(select d.id from ${source} d where ${shown} order by d.id desc limit ${limit})`);
    }
    if (newest.length === 0) return [];
    const merged = sql`select id from (${Prisma.join(newest, " union all ")}) merged order by id desc limit ${limit}`;
    return selectDeliveries(tx, sql`d.id = any(array(${merged}))`, limit);
  });
}
