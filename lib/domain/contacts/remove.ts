import type { ContactParams } from "@/lib/contracts/access/contacts";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { dropMail } from "@/lib/domain/mail/queue";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Contact as ContactRow } from "@/lib/platform/database/generated/client";
import { withContact } from "./stored";

/** The row stays: if the address is added again, an unsubscription still holds and the links in old mails still work. */
export async function unlist(tx: Transaction, context: Context, row: ContactRow): Promise<void> {
  const { id, tenant_id, email } = row;
  const status = row.status === "unsubscribed" ? "unsubscribed" : "pending";
  await tx.contact.update({ where: { id }, data: { removed: true, status, confirmation_expires_at: null } });
  await dropMail(tx, { tenantId: tenant_id, to: email });
  await recordAudit(tx, context, "contact.removed", row, { email });
}

export function removeContact(context: Context, params: ContactParams): Promise<void> {
  return withContact(context, params, (tx, row) => unlist(tx, context, row));
}
