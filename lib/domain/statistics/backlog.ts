import type { Backlog } from "@/lib/contracts/statistics";
import type { Transaction } from "@/lib/platform/database/connect";
import { allOf, onlyRow, raw, sql, type Sql } from "@/lib/platform/database/sql";
import { activeSince, LEASE_ITEMS } from "@/lib/queue/fragments";

/** The pending deliveries of some endpoints, or of all, as a count and the oldest id for each endpoint and stage. */
function pendingByStage(endpointIds: string[] | null): Sql {
  const ofEndpoints = allOf([endpointIds && sql`endpoint_id = any(${endpointIds})`]);
  const counted = sql`endpoint_id, count(*)::int as count, min(delivery_id) as oldest_id`;
  return sql`(
    select 'due' as stage, ${counted} from chasqui.ready where ${ofEndpoints} group by endpoint_id
    union all
    select 'retrying', ${counted} from chasqui.later where ${ofEndpoints} group by endpoint_id
    union all
    select 'sending', ${counted} from (
      select l.endpoint_ids[item.target] as endpoint_id, item.*
      from ${raw(LEASE_ITEMS)}
    ) leased
    where ${ofEndpoints} and (select attempts from chasqui.delivery where id = leased.delivery_id) = number - 1
    group by endpoint_id)`;
}

/** The same, with `held` for what waits on an inactive endpoint. */
function pendingOrHeld(endpointIds: string[] | null): Sql {
  return sql`
    select endpoint_id, count, oldest_id, active_since,
      case when stage <> 'sending' and active_since is null then 'held' else stage end as stage
    from ${pendingByStage(endpointIds)} p
    left join lateral ${raw(activeSince("p.endpoint_id", "statement_timestamp()"))} as activation(active_since) on true`;
}

function sumOf(stage: string): Sql {
  return sql`coalesce(sum(count) filter (where stage = ${stage}), 0)::int as ${raw(stage)}`;
}

export async function measureBacklog(tx: Transaction, endpointIds: string[] | null): Promise<Backlog> {
  const { oldest_at, ...counts } = onlyRow(
    await tx.$queryRaw<(Omit<Backlog, "oldest_at"> & { oldest_at: Date | null })[]>`
      with staged as materialized (${pendingOrHeld(endpointIds)})
      select coalesce(sum(count), 0)::int as pending, ${sumOf("due")}, ${sumOf("sending")},
        ${sumOf("retrying")}, ${sumOf("held")},
        (select created_at from chasqui.delivery
         where id = (select min(oldest_id) from staged where stage <> 'held')) as oldest_at
      from staged`,
  );
  return { ...counts, oldest_at: oldest_at?.toISOString() ?? null };
}

/** A rate limit is charged at least once a second while a worker is serving its endpoint at that limit. */
const PACE_IN_USE_SECONDS = 5;

/** The installation's pending deliveries, by what they wait for. Only `due` waits for a worker. */
export interface Workload {
  due: number;
  sending: number;
  retrying: number;
  held: number;
  circuit_open: number;
  rate_limited: number;
  oldest_due_seconds: number;
}

export async function measureWorkload(tx: Transaction): Promise<Workload> {
  return onlyRow(
    await tx.$queryRaw<Workload[]>`
      with parted as materialized (
        select p.endpoint_id, p.active_since, pace.sent_until, part.*
        from (${pendingOrHeld(null)}) p
        left join chasqui.circuit c on c.endpoint_id = p.endpoint_id and c.opened_at is not null
        left join (chasqui.pace join chasqui.endpoint e on e.id = pace.endpoint_id and e.rate_limit_per_second is not null)
          on pace.endpoint_id = p.endpoint_id
        -- Behind a limit that no worker is using, a second's worth is due.
        cross join lateral (select case
          when p.stage <> 'due' or c.endpoint_id is not null or pace.endpoint_id is null then 0
          when pace.sent_until > date_part('epoch', now()) - ${PACE_IN_USE_SECONDS} then p.count
          else greatest(0, p.count - ceil(e.rate_limit_per_second)) end::int as count) limited
        cross join lateral (values
          (case when p.stage = 'due' and c.endpoint_id is not null then 'circuit_open' else p.stage end, p.count - limited.count),
          ('rate_limited', limited.count)) as part(stage, count)
        where part.count > 0
      )
      select ${sumOf("due")}, ${sumOf("sending")}, ${sumOf("retrying")}, ${sumOf("held")}, ${sumOf("circuit_open")},
        ${sumOf("rate_limited")},
        greatest(0, date_part('epoch', now() - min(greatest(active_since, to_timestamp(sent_until), (
          select coalesce(next_retry_at, created_at) from chasqui.delivery where id = (
            select delivery_id from chasqui.ready where endpoint_id = parted.endpoint_id order by position limit 1)
        ))) filter (where stage = 'due'))) as oldest_due_seconds
      from parted`,
  );
}

export async function countPending(tx: Transaction, endpointIds: string[]): Promise<Map<string, number>> {
  const rows = await tx.$queryRaw<{ endpoint_id: string; count: number }[]>`
    select endpoint_id, sum(count)::int as count from ${pendingByStage(endpointIds)} p group by 1`;
  return new Map(rows.map((row) => [row.endpoint_id, row.count]));
}
