import type { Actor } from "@/lib/contracts/common/fields";
import { found } from "@/lib/contracts/common/problems";
import {
  bulkLeftOutSchema,
  type BulkAction,
  type BulkLeftOut,
  type BulkOperation,
  type LeftOutCause,
  type StoredFilter,
} from "@/lib/contracts/history/bulk-operations";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { translatorFor } from "@/lib/i18n/define-messages";
import type { Locale } from "@/lib/i18n/locales";
import { bulkMessages } from "@/lib/i18n/messages/bulk-operations";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Prisma } from "@/lib/platform/database/generated/client";

export type BulkOperationRow = Prisma.BulkOperationModel;

const NONE_LEFT_OUT = Object.fromEntries(bulkLeftOutSchema.keyof().options.map((cause) => [cause, 0])) as BulkLeftOut;

export type SomeLeftOut = Partial<BulkLeftOut>;

export function addLeftOut(...parts: SomeLeftOut[]): BulkLeftOut {
  const sums = { ...NONE_LEFT_OUT };
  for (const [cause, count] of parts.flatMap((part) => Object.entries(part))) sums[cause as LeftOutCause] += count;
  return sums;
}

/** The actions that keep deliveries from going out. */
export const STOPPING: BulkAction[] = ["cancel", "withdraw"];

/** The operations that a caller may know of. What an operator stops, and why, is theirs alone, even within one tenant. */
export function visibleOperations(context: Context, tenantId?: string): Prisma.BulkOperationWhereInput {
  const hidden = context.tenantId === null ? [] : { action: { in: STOPPING }, by_customer: false };
  return { tenant_id: visibleTenant(context, tenantId), NOT: hidden };
}

/** By these, the audit log keeps from a customer the operations that it may not know of. */
export function auditDetails({ action, by_customer }: BulkOperationRow): { action: BulkAction; by: string } {
  return { action, by: by_customer ? "customer" : "operator" };
}

export async function findOperation(tx: Transaction, context: Context, id: string): Promise<BulkOperationRow> {
  return found(await tx.bulkOperation.findFirst({ where: { id, ...visibleOperations(context) } }));
}

/** Cancels those of the operations that are still running, and says whether there were any. It waits for a step under way. */
export async function cancelRunning(
  tx: Transaction,
  which: Prisma.BulkOperationWhereInput,
  now: Date,
): Promise<boolean> {
  const data = { status: "cancelled", finished_at: now } as const;
  return (await tx.bulkOperation.updateMany({ where: { ...which, finished_at: null }, data })).count > 0;
}

const translate = translatorFor(bulkMessages);

export function noticeOf(locale: Locale, { matched, total }: { matched: number; total: number }): string | null {
  if (total > 0) return null;
  return translate(locale, matched === 0 ? "nothing_matched" : "all_left_out");
}

function filterOf({ filter, endpoint_id, since, until }: BulkOperationRow): StoredFilter {
  return {
    ...(endpoint_id && { endpoint_id: [endpoint_id] }),
    ...(since && { since: since.toISOString() }),
    ...(until && { until: until.toISOString() }),
    ...(filter as StoredFilter),
  };
}

export function presentOperation({ locale }: Context, row: BulkOperationRow): BulkOperation {
  const { id, action, status, total, affected, tenant_id, endpoint_id, outside_window, reason } = row;
  const matched = row.matched ?? total;
  return {
    id,
    action,
    status,
    matched,
    total,
    // What an erased tenant took with it had no turn, and the first release counts only what it replays.
    processed: status === "done" ? total : Math.min(Math.max(row.processed, affected), total),
    affected,
    left_out: addLeftOut(row.left_out as SomeLeftOut),
    notice: noticeOf(locale, { matched: matched + row.retried, total: total + row.retried }),
    tenant_id,
    endpoint_id,
    filter: filterOf(row),
    outside_window,
    reason,
    actor: row.actor as Actor,
    by_customer: row.by_customer,
    created_at: row.created_at.toISOString(),
    finished_at: row.finished_at?.toISOString() ?? null,
    undone_at: row.undone_at?.toISOString() ?? null,
  };
}
