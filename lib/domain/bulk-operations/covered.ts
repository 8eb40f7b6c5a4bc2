import { Problem } from "@/lib/contracts/common/problems";
import { visibleOperations, type BulkOperationRow } from "./stored";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { LONGEST_TRANSACTION_MS } from "@/lib/domain/replays/stored";
import type { Transaction } from "@/lib/platform/database/connect";
import { allOf, sql, type Sql } from "@/lib/platform/database/sql";
import { idAbove, idBelow } from "@/lib/platform/ids";

/** When and where a replay, alone or in bulk, made its deliveries. `finished_at` is null while it still does. */
export type Span = Pick<BulkOperationRow, "id" | "tenant_id" | "endpoint_id" | "created_at" | "finished_at">;

/** The deliveries `d` that a replay made. They have no index by replay, so they are found among the ids of its time. */
export function madeBy({ id, tenant_id, endpoint_id, created_at, finished_at }: Span): Sql {
  return allOf([
    sql`d.replay_id = ${id} and d.id >= ${idBelow("dlv", created_at)}`,
    // As the index on `trigger` has it, so that ordinary deliveries are not read.
    sql`d.trigger = 'replay' and d.id <> ''`,
    finished_at && sql`d.id < ${idAbove("dlv", new Date(finished_at.getTime() + LONGEST_TRANSACTION_MS))}`,
    endpoint_id ? sql`d.endpoint_id = ${endpoint_id}` : tenant_id && sql`d.tenant_id = ${tenant_id}`,
  ]);
}

/** The deliveries `d` that an operation made, or acts on. */
export function coveredBy(operation: BulkOperationRow): Sql {
  const { id, action, retried } = operation;
  const listed = sql`select unnest(ids) from chasqui.bulk_batch where operation_id = ${id} and action <> 'replay'`;
  if (action !== "replay") return sql`d.id in (${listed})`;
  if (retried === 0) return madeBy(operation);
  // With an `or`, no index would find them.
  return sql`d.id in (select id from chasqui.delivery d where ${madeBy(operation)} union all ${listed})`;
}

/** For the log's `replay_id`. A tenant may name an operation that spans tenants, since its own deliveries show that id. */
export async function coveredByReplay(tx: Transaction, context: Context, id: string): Promise<Sql> {
  const tenant_id = visibleTenant(context);
  const replayedThere = { batches: { some: { tenant_id, action: "replay" as const } } };
  const operation = await tx.bulkOperation.findFirst({
    where: { id, ...(tenant_id !== undefined && { OR: [visibleOperations(context), replayedThere] }) },
  });
  if (operation) return coveredBy(operation);
  const replay = await tx.replay.findFirst({ where: { id, tenant_id } });
  if (replay) return madeBy({ ...replay, finished_at: replay.created_at });
  if (tenant_id !== undefined) throw new Problem("not_found");
  return sql`false`;
}
