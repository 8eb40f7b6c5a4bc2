import type { FailingEndpoints } from "@/lib/contracts/endpoints/listing";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { recentFailures } from "@/lib/domain/deliveries/recent-failures";
import { endpointRelations, presentEndpoint } from "@/lib/domain/endpoints/stored";
import { allOf, databaseNow, raw, sql } from "@/lib/platform/database/sql";
import { activeSince } from "@/lib/queue/fragments";
import { OPEN_CIRCUITS } from "@/lib/queue/circuits/circuit";
import { activityByEndpoint, OUTAGE_SECONDS } from "./activity";
import { EVERYONE, HOUR } from "./periods";

const EXAMINED = 100;
const LISTED = 20;

/**
 * The active endpoints with an open circuit, then those that are failing, then the flaky ones. Of each, those with most
 * failures in 24 hours come first.
 */
export async function listFailingEndpoints(context: Context, askedTenant?: string): Promise<FailingEndpoints> {
  const { prisma } = context.services.db;
  const tenantId = visibleTenant(context, askedTenant);
  const suspects = await prisma.$queryRaw<{ id: string; circuit_open: boolean }[]>`
    select endpoint_id as id, bool_or(circuit_open) as circuit_open from (
      select endpoint_id, failed, last_failed_at, last_delivered_at, false as circuit_open from chasqui.statistic
      where seconds = ${HOUR} and started_at > now() - interval '24 hours' and endpoint_id <> ${EVERYONE}
      union all
      select endpoint_id, 0, null, null, true from ${OPEN_CIRCUITS} c
    ) s
    where ${allOf([tenantId && sql`endpoint_id = any(array(select id from chasqui.endpoint where tenant_id = ${tenantId}))`])}
    group by endpoint_id
    having (sum(failed) > 0 or bool_or(circuit_open)) and ${raw(activeSince("s.endpoint_id", "now()"))} is not null
    order by 2 desc,
      (max(last_failed_at) - max(last_delivered_at) > make_interval(secs => ${OUTAGE_SECONDS})) is not false desc,
      sum(failed) desc, 1
    limit ${EXAMINED}`;
  const activityOf = await activityByEndpoint(prisma, suspects);
  const ids = suspects
    .filter(({ id, circuit_open }) => circuit_open || activityOf(id).health !== "healthy")
    .map(({ id }) => id)
    .slice(0, LISTED);

  const now = await databaseNow(prisma);
  const endpoints = await prisma.endpoint.findMany({ where: { id: { in: ids } }, include: endpointRelations(now) });
  const failures = await recentFailures(prisma, context, ids);
  const data = endpoints
    .toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map((row) => ({
      endpoint: { ...presentEndpoint(context, row, now), activity: activityOf(row.id) },
      last_failure: failures.get(row.id) ?? null,
    }));
  return { data };
}
