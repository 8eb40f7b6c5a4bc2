import { Problem } from "@/lib/contracts/common/problems";
import type { BulkOperation } from "@/lib/contracts/history/bulk-operations";
import { recordAudit } from "@/lib/domain/audit/record";
import { auditDetails, cancelRunning, findOperation, presentOperation, type BulkOperationRow } from "./stored";
import { requirePermission, type Context } from "@/lib/domain/context";
import { transact, transactBatch } from "@/lib/domain/transact";
import { undoWithdrawalsOf } from "@/lib/domain/withdrawals/undo";
import type { Transaction } from "@/lib/platform/database/connect";
import { databaseNow } from "@/lib/platform/database/sql";
import { closeBatches } from "./batches";

const UNDONE_PER_STEP = 5000;

/** What it has done stays done, and the few deliveries that it has queued go out. */
export async function stopOperation(
  tx: Transaction,
  context: Context,
  row: BulkOperationRow,
): Promise<BulkOperationRow> {
  const { id, endpoint_id } = row;
  // A customer may see an operator's operation, but stop only the replay of a range.
  if (!row.by_customer && !endpoint_id) requirePermission(context, "read_all_tenants");
  if (await cancelRunning(tx, { id }, await databaseNow(tx))) {
    await closeBatches(tx, row);
    if (endpoint_id) await recordAudit(tx, context, "bulk_replay.cancelled", row, { endpoint_id });
    else await recordAudit(tx, context, "bulk_operation.cancelled", row, auditDetails(row));
  }
  return findOperation(tx, context, id);
}

export function cancelBulkOperation(context: Context, id: string): Promise<BulkOperation> {
  return transact(context.services, async (tx) =>
    presentOperation(context, await stopOperation(tx, context, await findOperation(tx, context, id))),
  );
}

/** Takes back a bulk withdrawal, in many commits. If it is cut short, a repeat does the rest. */
export async function undoBulkOperation(context: Context, id: string, reason: string): Promise<BulkOperation> {
  const { services } = context;
  const undone = await transact(services, async (tx) => {
    const row = await findOperation(tx, context, id);
    if (row.action !== "withdraw") throw new Problem("not_a_withdrawal");
    await stopOperation(tx, context, row);
    const data = { undone_at: await databaseNow(tx) };
    if ((await tx.bulkOperation.updateMany({ where: { id, undone_at: null }, data })).count > 0) {
      await recordAudit(tx, context, "bulk_operation.undone", row, { reason, ...auditDetails(row) });
    }
    return findOperation(tx, context, id);
  });
  let removed: number;
  do removed = await transactBatch(services, (tx) => undoWithdrawalsOf(tx, id, UNDONE_PER_STEP));
  while (removed > 0);
  return presentOperation(context, undone);
}
