import type { Transaction } from "@/lib/platform/database/connect";
import { onlyRow, sql } from "@/lib/platform/database/sql";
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
      insert into chasqui.loss_total as total (endpoint_id, reason, count, since)
      select endpoint_id, reason, sum(count), min(created_at) from taken
      group by 1, 2 having exists (select from chasqui.endpoint where id = taken.endpoint_id)
      on conflict (endpoint_id, reason) do update set
        count = total.count + excluded.count, since = case when total.count = 0 then excluded.since else total.since end
    )
    select count(*)::int from taken`;
  return onlyRow(rows).count === LOSSES_PER_FOLD;
}

export async function trimLossTotals(tx: Transaction): Promise<void> {
  await tx.$executeRaw`
    delete from chasqui.loss_total state where (count = 0 and ${QUIET_PERIOD_IS_OVER}) or ${ENDPOINT_IS_DELETED}`;
}

export function lossTopic(reason: "exhausted" | "backlog_full"): Topic {
  const ofReason = sql`reason = ${reason}::chasqui.delivery_reason`;
  return {
    due: sql`
      select endpoint_id, since, count as lost from chasqui.loss_total
      where ${ofReason} and count > 0 and ${QUIET_PERIOD_IS_OVER}`,
    markAnnounced: (tx, ids) => tx.$executeRaw`
      update chasqui.loss_total set count = 0, announced_at = now() where ${ofReason} and endpoint_id = any(${ids})`,
  };
}
