import { hashPassword, verifyPassword } from "better-auth/crypto";
import type { ChangePasswordInput } from "@/lib/contracts/access/operators";
import { invalidField } from "@/lib/contracts/common/problems";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { clock } from "@/lib/platform/clock";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Operator } from "@/lib/platform/database/generated/client";
import { transact } from "@/lib/domain/transact";
import { takeTurn } from "@/lib/platform/database/sql";

export async function passwordHashOf(tx: Transaction, email: string): Promise<string | null> {
  const account = await tx.operatorAccount.findFirst({ where: { operator: { email } }, select: { password: true } });
  return account?.password ?? null;
}

/** Signs the operator out everywhere, except from the session to keep. */
export function replacePassword(
  tx: Transaction,
  email: string,
  hash: string,
  keptSessionId?: string,
): Promise<Operator> {
  const updatedAt = clock.date();
  return tx.operator.update({
    where: { email },
    data: {
      updatedAt,
      accounts: { updateMany: { where: {}, data: { password: hash, updatedAt } } },
      sessions: { deleteMany: { id: { not: keptSessionId } } },
    },
  });
}

/** An operator's own change. It also ends any link that would reset the password. */
export async function changePassword(
  context: Context,
  { email, sessionId }: { email: string; sessionId: string },
  input: ChangePasswordInput,
): Promise<void> {
  const wrongPassword = invalidField(["current_password"], "wrong_password");
  const hash = await passwordHashOf(context.services.db.prisma, email);
  if (hash === null || !(await verifyPassword({ hash, password: input.current_password }))) throw wrongPassword;
  const newHash = await hashPassword(input.new_password);

  await transact(context.services, async (tx) => {
    await takeTurn(tx, "operators");
    // Hashing is slow, and the password may have been replaced meanwhile.
    if ((await passwordHashOf(tx, email)) !== hash) throw wrongPassword;
    const { id, name } = await replacePassword(tx, email, newHash, sessionId);
    await tx.operatorLink.deleteMany({ where: { email } });
    await recordAudit(tx, { ...context, actor: { type: "operator", id, name } }, "operator.password_changed", id);
  });
}
