import type { ChangeContactInput, Contact, ContactParams } from "@/lib/contracts/access/contacts";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { presentContact, withContact } from "./stored";

export function changeContact(
  context: Context,
  params: ContactParams,
  { locale }: ChangeContactInput,
): Promise<Contact> {
  return withContact(context, params, async (tx, row) => {
    if (locale !== row.locale) await recordAudit(tx, context, "contact.changed", row, { email: row.email, locale });
    return presentContact(await tx.contact.update({ where: { id: row.id }, data: { locale } }));
  });
}
