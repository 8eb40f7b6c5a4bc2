import type { Backlog } from "@/lib/contracts/history/statistics";
import type { Transaction } from "@/lib/platform/database/connect";
import { allOf, onlyRow, raw, sql, type Sql } from "@/lib/platform/database/sql";
import { activeSince, LEASED_ATTEMPTS } from "@/lib/queue/fragments";

/** The pending deliveries of some endpoints, or of all, as a count and the oldest id for each endpoint and stage. */
function pendingByStage(endpointIds: string[] | null): Sql {
  const ofEndpoints = allOf([endpointIds && sql`endpoint_id = any(${endpointIds})`]);
  const counted = sql`endpoint_id, count(*)::int as count, min(delivery_id) as oldest_id`;
  return sql`(
    select 'due' as stage, ${counted} from chasqui.ready where ${ofEndpoints} group by endpoint_id
    union all
    select 'retrying', ${counted} from chasqui.later where ${ofEndpoints} group by endpoint_id
    union all
    select 'sending', ${counted} from ${raw(LEASED_ATTEMPTS)} leased
    where ${ofEndpoints} and (select attempts from chasqui.delivery where id = leased.delivery_id) = number - 1
    group by endpoint_id)`;
}

/** The same, with `held` for what waits on an inactive endpoint, and without what an erased tenant has left. */
export function pendingOrHeld(endpointIds: string[] | null): Sql {
  return sql`
    select endpoint_id, count, oldest_id, active_since,
      case when stage <> 'sending' and active_since is null then 'held' else stage end as stage
    from ${pendingByStage(endpointIds)} p
    left join lateral ${raw(activeSince("p.endpoint_id", "statement_timestamp()"))} as activation(active_since) on true
    where active_since is not null or exists (select from chasqui.endpoint where id = p.endpoint_id)`;
}

/** A column that counts one stage of `pendingOrHeld`. */
export function sumOf(stage: string): Sql {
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

export async function countPending(tx: Transaction, endpointIds: string[]): Promise<Map<string, number>> {
  const rows = await tx.$queryRaw<{ endpoint_id: string; count: number }[]>`
    select endpoint_id, sum(count)::int as count from ${pendingByStage(endpointIds)} p group by 1`;
  return new Map(rows.map((row) => [row.endpoint_id, row.count]));
}
