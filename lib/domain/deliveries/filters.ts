import { answeredWith } from "./response-status";
import type { DeliveryFilters, DeliveryStatus } from "@/lib/contracts/history/deliveries";
import { found, Problem } from "@/lib/contracts/common/problems";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { requireVisibleEndpoint } from "@/lib/domain/endpoints/get";
import { requireVisibleEvent } from "@/lib/domain/events/get";
import { coveredBy } from "@/lib/domain/replays/covered";
import { allOf, raw, sql, type Sql } from "@/lib/platform/database/sql";
import { idAbove, idBelow } from "@/lib/platform/ids";
import { IS_PENDING, LEASED_ATTEMPTS } from "@/lib/queue/fragments";
import { isLost } from "./lost";
import { REPORTED_STATUS } from "./select";

/** What narrows each status down before it is worked out. Each may find too many, never too few. */
const CANDIDATES: Record<DeliveryStatus, string> = {
  queued: "d.status = 'queued'",
  sending: `d.id = any(array(select delivery_id from ${LEASED_ATTEMPTS} leased))`,
  retrying: "d.unusual_status = 'retrying'",
  held: `d.status ${IS_PENDING}`,
  delivered: "d.status = 'delivered'",
  failed: "d.unusual_status = 'failed'",
  skipped: "d.unusual_status = 'skipped'",
};

/** The deliveries `d` created in `[since, until)`, found by their ids. */
export function createdWithin(since: Date | undefined, until: Date | undefined): Sql {
  return allOf([
    since && sql`d.id >= ${idBelow("dlv", since)} and d.created_at >= ${since}`,
    until && sql`d.id < ${idAbove("dlv", until)} and d.created_at < ${until}`,
  ]);
}

async function coveredByReplay(context: Context, id: string): Promise<Sql> {
  const replay = await context.services.db.prisma.replay.findFirst({
    where: { id, tenant_id: visibleTenant(context) },
    include: { bulk: { select: { retried: true } } },
  });
  if (!replay && context.tenantId === null) return sql`false`;
  return coveredBy(found(replay), replay?.bulk?.retried);
}

/** To a caller tied to one tenant, another's delivery is not found, just like an unknown one. */
async function requireVisibleDeliveries({ services, tenantId }: Context, ids: string[] | undefined): Promise<void> {
  if (tenantId === null || ids === undefined) return;
  const visible = await services.db.prisma.delivery.count({ where: { id: { in: ids }, tenant_id: tenantId } });
  if (visible < new Set(ids).size) throw new Problem("not_found");
}

/** The condition on deliveries `d` for every filter but the payload search. */
export async function deliveriesMatching(context: Context, filters: DeliveryFilters): Promise<Sql> {
  const { endpoint_id, event_id, replay_id, ids, status, lost, type, response_status, since, until } = filters;
  const tenantId = visibleTenant(context, filters.tenant_id);
  await requireVisibleEndpoint(context, endpoint_id);
  await requireVisibleEvent(context, event_id);
  await requireVisibleDeliveries(context, ids);
  return allOf([
    tenantId && sql`d.tenant_id = ${tenantId}`,
    endpoint_id && sql`d.endpoint_id = ${endpoint_id}`,
    event_id && sql`d.event_id = ${event_id}`,
    replay_id && (await coveredByReplay(context, replay_id)),
    ids && sql`d.id = any(${ids})`,
    status && sql`${raw(CANDIDATES[status])} and ${REPORTED_STATUS} = ${status}`,
    lost !== undefined && (lost ? isLost() : sql`${isLost()} is not true`),
    type && sql`d.event_type = ${type}`,
    response_status && answeredWith(response_status),
    createdWithin(since, until),
  ]);
}
