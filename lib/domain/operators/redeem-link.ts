import { hashPassword } from "better-auth/crypto";
import type { OperatorLink, RedeemLinkInput } from "@/lib/contracts/access/operators";
import { invalidField } from "@/lib/contracts/common/problems";
import { clock } from "@/lib/platform/clock";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Operator } from "@/lib/platform/database/generated/client";
import { takeTurn } from "@/lib/platform/database/sql";
import { newId } from "@/lib/platform/ids";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { transact } from "@/lib/domain/transact";
import { findLink } from "./links";
import { replacePassword } from "./password";

function join(tx: Transaction, link: OperatorLink, input: RedeemLinkInput, password: string): Promise<Operator> {
  const email = link.email ?? input.email;
  if (input.name === undefined) throw invalidField(["name"], "required");
  if (email === undefined) throw invalidField(["email"], "required");
  const id = newId("op");
  const updatedAt = clock.date();
  // The account is the one that better-auth looks for at sign-in.
  const account = { id, accountId: id, providerId: "credential", password, updatedAt };
  return tx.operator.create({
    data: { id, name: input.name, email, role: link.role, updatedAt, accounts: { create: account } },
  });
}

/** Uses up a one-time link: creates its operator, or replaces their password and signs them out everywhere. */
export async function redeemLink(context: Context, input: RedeemLinkInput): Promise<{ email: string }> {
  const { prisma } = context.services.db;
  // Hashing is slow on purpose, so only the holder of a good link may ask for it.
  await findLink(prisma, input.token);
  const password = await hashPassword(input.password);

  return transact(context.services, async (tx) => {
    await takeTurn(tx, "operators");
    const link = await findLink(tx, input.token);
    const isReset = link.purpose === "password_reset";
    const { id, name, email, role } = await (isReset
      ? replacePassword(tx, link.email ?? "", password)
      : join(tx, link, input, password));
    await tx.operatorLink.deleteMany({ where: { OR: [{ email }, { purpose: "setup" }] } });
    const asThemselves: Context = { ...context, actor: { type: "operator", id, name } };
    await recordAudit(tx, asThemselves, isReset ? "operator.password_reset" : "operator.joined", id, { role });
    return { email };
  });
}
