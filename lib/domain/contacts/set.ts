import type { AddContactInput, Contact } from "@/lib/contracts/access/contacts";
import type { Page } from "@/lib/contracts/common/pages";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { ensureTenant } from "@/lib/domain/tenants/ensure";
import { transact } from "@/lib/domain/transact";
import { enlist } from "./enlist";
import { unlist } from "./remove";
import { presentContact } from "./stored";

/** Makes the operator's contacts of a tenant exactly these, and gives the whole list. Those from the portal stay. */
export async function setContacts(
  context: Context,
  tenant_id: string,
  contacts: AddContactInput[],
): Promise<Page<Contact>> {
  visibleTenant(context, tenant_id);
  // Of an address that is given twice, the last entry counts.
  const wanted = new Map(contacts.map((contact) => [contact.email, contact]));
  return await transact(context.services, async (tx) => {
    await ensureTenant(tx, tenant_id);
    const listed = { tenant_id, removed: false };
    const dropped = await tx.contact.findMany({
      where: { ...listed, source: "operator", email: { notIn: [...wanted.keys()] } },
    });
    for (const row of dropped) await unlist(tx, context, row);
    for (const contact of wanted.values()) await enlist(tx, context, { ...contact, tenant_id, source: "operator" });
    const rows = await tx.contact.findMany({ where: listed, orderBy: { id: "desc" } });
    return { data: rows.map(presentContact), next_cursor: null };
  });
}
