import type { FailingEndpoints } from "@/lib/contracts/endpoints";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { presentDelivery, selectDeliveries } from "@/lib/domain/deliveries/select";
import { endpointRelations, presentEndpoint } from "@/lib/domain/endpoints/stored";
import { allOf, databaseNow, raw, sql } from "@/lib/platform/database/sql";
import { activeSince } from "@/lib/queue/fragments";
import { activityByEndpoint, OUTAGE_SECONDS } from "./activity";
import { EVERYONE, HOUR } from "./fold";

const EXAMINED = 100;
const LISTED = 20;

/** The active endpoints that are failing, then the flaky ones; of each, those with most failures in 24 hours first. */
export async function listFailingEndpoints(context: Context, askedTenant?: string): Promise<FailingEndpoints> {
  const { prisma } = context.services.db;
  const tenantId = visibleTenant(context, askedTenant);
  const suspects = await prisma.$queryRaw<{ id: string }[]>`
    select endpoint_id as id from chasqui.statistic s
    where ${allOf([tenantId && sql`endpoint_id = any(array(select id from chasqui.endpoint where tenant_id = ${tenantId}))`])}
      and seconds = ${HOUR} and started_at > now() - interval '24 hours' and endpoint_id <> ${EVERYONE}
    group by endpoint_id
    having sum(failed) > 0 and ${raw(activeSince("s.endpoint_id", "now()"))} is not null
    order by (max(last_failed_at) - max(last_delivered_at) > make_interval(secs => ${OUTAGE_SECONDS})) is not false desc,
      sum(failed) desc, 1
    limit ${EXAMINED}`;
  const activityOf = await activityByEndpoint(
    prisma,
    suspects.map(({ id }) => id),
  );
  const ids = suspects
    .map(({ id }) => id)
    .filter((id) => activityOf(id).health !== "healthy")
    .slice(0, LISTED);

  const now = await databaseNow(prisma);
  const endpoints = await prisma.endpoint.findMany({ where: { id: { in: ids } }, include: endpointRelations(now) });
  const failures = await selectDeliveries(
    prisma,
    sql`d.id = any(array(
      select max((select max(id) from chasqui.delivery where endpoint_id = suspect and unusual_status = wanted))
      from unnest(${ids}::text[]) as suspect, unnest('{retrying,failed}'::chasqui.delivery_status[]) as wanted
      group by suspect))`,
    null,
  );
  const data = endpoints
    .toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map((row) => {
      const failure = failures.find((delivery) => delivery.endpoint_id === row.id);
      return {
        endpoint: { ...presentEndpoint(row, now), activity: activityOf(row.id) },
        last_failure: failure ? presentDelivery(context.locale, failure) : null,
      };
    });
  return { data };
}
