import { isDeepStrictEqual } from "node:util";
import type { AddContactInput } from "@/lib/contracts/access/contacts";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { dropMail } from "@/lib/domain/mail/queue";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Contact as ContactRow } from "@/lib/platform/database/generated/client";
import { newId } from "@/lib/platform/ids";
import { hashToken, newToken } from "@/lib/platform/tokens";

export interface Enlisted {
  row: ContactRow;
  /** It was not on the list before. */
  isNew: boolean;
}

type Wanted = AddContactInput & Pick<ContactRow, "tenant_id" | "source">;

function createContact(tx: Transaction, context: Context, wanted: Wanted): Promise<ContactRow> {
  const token = newToken();
  return tx.contact.create({
    data: {
      ...wanted,
      id: newId("con"),
      locale: wanted.locale ?? context.locale,
      status: wanted.source === "operator" ? "confirmed" : "pending",
      unsubscribe_hash: hashToken(token),
      // Every mail carries the same link, so it has to be readable again.
      sealed_unsubscribe_token: context.services.cipher.seal(token),
    },
  });
}

async function updateContact(tx: Transaction, stored: ContactRow, wanted: Wanted): Promise<ContactRow> {
  const byOperator = wanted.source === "operator";
  // An operator's word stands in for a confirmation, but only the person can undo an unsubscription.
  const confirms = byOperator && stored.status === "pending";
  if (confirms) await dropMail(tx, { tenantId: stored.tenant_id, to: stored.email });
  return tx.contact.update({
    where: { id: stored.id },
    data: {
      removed: false,
      locale: wanted.locale,
      source: byOperator || stored.removed ? wanted.source : stored.source,
      ...(confirms && { status: "confirmed", confirmation_expires_at: null }),
    },
  });
}

/** Puts an address on a tenant's list, or brings its entry up to date. The caller holds the tenant's row. */
export async function enlist(tx: Transaction, context: Context, wanted: Wanted): Promise<Enlisted> {
  const { tenant_id, email } = wanted;
  const stored = await tx.contact.findUnique({ where: { tenant_id_email: { tenant_id, email } } });
  const row = await (stored ? updateContact(tx, stored, wanted) : createContact(tx, context, wanted));
  const isNew = !stored || stored.removed;
  if (!isDeepStrictEqual(row, stored)) {
    const { locale, status } = row;
    await recordAudit(tx, context, isNew ? "contact.added" : "contact.changed", row, { email, locale, status });
  }
  return { row, isNew };
}
