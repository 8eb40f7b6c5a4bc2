import type { OperatorRole } from "@/lib/contracts/access";
import type { Operator } from "@/lib/contracts/operators";
import type { Page, PageQuery } from "@/lib/contracts/pages";
import { found, Problem } from "@/lib/contracts/problems";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { BY_ID, idsBefore, paginate } from "@/lib/domain/pagination";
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
  return paginate(
    context,
    query,
    BY_ID,
    (after, take) => operator.findMany({ where: { id: idsBefore(after) }, orderBy: { id: "desc" }, take }),
    presentOperator,
  );
}

/** Makes a change to one operator, unless it leaves no admin. */
function keepingAnAdmin<Result>(
  context: Context,
  id: string,
  change: (tx: Transaction, operator: OperatorRow) => Promise<Result>,
): Promise<Result> {
  return transact(context.services, async (tx) => {
    await takeTurn(tx, "operators");
    const result = await change(tx, found(await tx.operator.findUnique({ where: { id } })));
    if ((await tx.operator.count({ where: { role: "admin" } })) === 0) throw new Problem("last_admin");
    return result;
  });
}

export function changeOperator(context: Context, id: string, role: OperatorRole): Promise<Operator> {
  return keepingAnAdmin(context, id, async (tx, { name }) => {
    await recordAudit(tx, context, {
      action: "operator.changed",
      tenantId: null,
      targetId: id,
      details: { name, role },
    });
    return presentOperator(await tx.operator.update({ where: { id }, data: { role, updatedAt: clock.date() } }));
  });
}

/** Their sessions end with them. */
export function removeOperator(context: Context, id: string): Promise<void> {
  return keepingAnAdmin(context, id, async (tx, { name, email }) => {
    await recordAudit(tx, context, { action: "operator.removed", tenantId: null, targetId: id, details: { name } });
    await tx.operatorLink.deleteMany({ where: { email } });
    await tx.operator.delete({ where: { id } });
  });
}
