import type { Transaction } from "@/lib/platform/database/connect";
import { onlyRow, sql } from "@/lib/platform/database/sql";
import { NAMED_LOSSES } from "@/lib/queue/pending/losses";
import { ENDPOINT_IS_DELETED, QUIET_PERIOD_IS_OVER, type Topic } from "./topic";

const LOSSES_PER_FOLD = 10_000;

/** Adds what publishes and settles have noted to the totals. Says whether more is waiting. */
export async function foldLosses(tx: Transaction): Promise<boolean> {
  const rows = await tx.$queryRaw<{ count: number }[]>`
    with taken as (
      delete from chasqui.loss where id = any(array(select id from chasqui.loss order by id limit ${LOSSES_PER_FOLD}))
      returning *
    ),
    added as (
      insert into chasqui.loss_total as total (endpoint_id, reason, count, since, delivery_ids)
      select endpoint_id, reason, sum(count) filter (where coalesce(named.place, 1) = 1), min(created_at),
        (array_remove(array_agg(named.id order by named.id), null))[:${NAMED_LOSSES}::int]
      -- A row for each named delivery, so only the first of a loss's rows adds to the count.
      from taken left join lateral unnest(delivery_ids) with ordinality as named(id, place) on true
      group by 1, 2 having exists (select from chasqui.endpoint where id = taken.endpoint_id)
      on conflict (endpoint_id, reason) do update set
        count = total.count + excluded.count, since = case when total.count = 0 then excluded.since else total.since end,
        delivery_ids = (total.delivery_ids || excluded.delivery_ids)[:${NAMED_LOSSES}::int]
    )
    select count(*)::int from taken`;
  return onlyRow(rows).count === LOSSES_PER_FOLD;
}

export async function trimLossTotals(tx: Transaction): Promise<void> {
  await tx.$executeRaw`
    delete from chasqui.loss_total state where (count = 0 and ${QUIET_PERIOD_IS_OVER}) or ${ENDPOINT_IS_DELETED}`;
}

export function lossTopic(reason: "exhausted" | "expired" | "backlog_full"): Topic {
  const ofReason = sql`reason = ${reason}::chasqui.delivery_reason`;
  return {
    due: sql`
      select endpoint_id, since, count as lost, delivery_ids from chasqui.loss_total
      where ${ofReason} and count > 0 and ${QUIET_PERIOD_IS_OVER}`,
    markAnnounced: (tx, ids) => tx.$executeRaw`
      update chasqui.loss_total set count = 0, delivery_ids = '{}', announced_at = now()
      where ${ofReason} and endpoint_id = any(${ids})`,
  };
}
