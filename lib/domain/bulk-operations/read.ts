import type { Page } from "@/lib/contracts/common/pages";
import type {
  BulkOperation,
  BulkOperationQuery,
  BulkOperationWithOutcome,
} from "@/lib/contracts/history/bulk-operations";
import { findOperation, presentOperation, visibleOperations, type BulkOperationRow } from "./stored";
import type { Context } from "@/lib/domain/context";
import { BY_ID, paginateRows } from "@/lib/domain/pagination";
import { countOutcome } from "./outcome";

export async function getBulkOperation(context: Context, id: string): Promise<BulkOperationWithOutcome> {
  const row = await findOperation(context.services.db.prisma, context, id);
  return { ...presentOperation(context, row), outcome: await countOutcome(context, row) };
}

export function listBulkOperations(context: Context, query: BulkOperationQuery): Promise<Page<BulkOperation>> {
  const { tenant_id, action, status } = query;
  const where = { ...visibleOperations(context, tenant_id), action, status };
  return paginateRows(
    context,
    query,
    BY_ID,
    (row: BulkOperationRow) => presentOperation(context, row),
    (page, following) =>
      context.services.db.prisma.bulkOperation.findMany({ ...page, where: { ...following, ...where } }),
  );
}
