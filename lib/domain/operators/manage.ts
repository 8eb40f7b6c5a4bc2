import type { ChangeOperatorInput, Operator } from "@/lib/contracts/access/operators";
import type { Page, PageQuery } from "@/lib/contracts/common/pages";
import { found, Problem } from "@/lib/contracts/common/problems";
import { revokeKeyWithin } from "@/lib/domain/api-keys/revoke";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { endLinksOf } from "@/lib/domain/makers/end-links";
import { requireStanding } from "@/lib/domain/makers/standing";
import { BY_ID, paginateRows } from "@/lib/domain/pagination";
import { transact } from "@/lib/domain/transact";
import { clock } from "@/lib/platform/clock";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Operator as OperatorRow } from "@/lib/platform/database/generated/client";
import { takeTurn } from "@/lib/platform/database/sql";

function presentOperator({ id, name, email, role, createdAt }: OperatorRow): Operator {
  return { id, name, email, role, created_at: createdAt.toISOString() };
}

export function listOperators(context: Context, query: PageQuery): Promise<Page<Operator>> {
  const { operator } = context.services.db.prisma;
  return paginateRows(context, query, BY_ID, presentOperator, (page, following) =>
    operator.findMany({ ...page, where: following }),
  );
}

/** Makes a change to one operator and revokes some keys with it, unless it leaves no admin. */
function keepingAnAdmin<Result>(
  context: Context,
  id: string,
  revokeKeys: string[],
  change: (tx: Transaction, operator: OperatorRow) => Promise<Result>,
): Promise<Result> {
  return transact(context.services, async (tx) => {
    await takeTurn(tx, "operators");
    await requireStanding(tx, context, "manage_installation");
    const result = await change(tx, found(await tx.operator.findUnique({ where: { id } })));
    if ((await tx.operator.count({ where: { role: "admin" } })) === 0) throw new Problem("last_admin");
    for (const keyId of revokeKeys) await revokeKeyWithin(tx, context, keyId);
    return result;
  });
}

export function changeOperator(context: Context, id: string, input: ChangeOperatorInput): Promise<Operator> {
  const { role, revoke_keys = [] } = input;
  return keepingAnAdmin(context, id, revoke_keys, async (tx, { name }) => {
    await recordAudit(tx, context, "operator.changed", id, { name, role });
    if (role !== "admin") await endLinksOf(tx, context, { id, name }, "operator_demoted");
    return presentOperator(await tx.operator.update({ where: { id }, data: { role, updatedAt: clock.date() } }));
  });
}

/** Their sessions end with them, and so do the links that they made or were sent. */
export function removeOperator(context: Context, id: string, revokeKeys: string[] = []): Promise<void> {
  return keepingAnAdmin(context, id, revokeKeys, async (tx, { name, email }) => {
    await recordAudit(tx, context, "operator.removed", id, { name });
    await endLinksOf(tx, context, { id, name }, "operator_removed");
    await tx.operatorLink.deleteMany({ where: { email } });
    await tx.operator.delete({ where: { id } });
  });
}
