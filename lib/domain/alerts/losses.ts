import type { Transaction } from "@/lib/platform/database/connect";
import { sql } from "@/lib/platform/database/sql";
import { ENDPOINT_IS_DELETED, QUIET_PERIOD_IS_OVER, type Topic } from "./topic";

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
