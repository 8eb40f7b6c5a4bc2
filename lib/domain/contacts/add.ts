import type { AddContactInput, Contact } from "@/lib/contracts/access/contacts";
import { LIMITS } from "@/lib/contracts/common/limits";
import { invalidField, Problem } from "@/lib/contracts/common/problems";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { ensureTenant } from "@/lib/domain/tenants/ensure";
import { transact } from "@/lib/domain/transact";
import type { Transaction } from "@/lib/platform/database/connect";
import { askToConfirm } from "./confirmation";
import { enlist } from "./enlist";
import { awaitsConfirmation, lockContacts, presentContact } from "./stored";

/** Each source has a limit of its own, so that what a tenant adds never makes the operator's program fail. */
async function refusePastLimit(tx: Transaction, tenant_id: string, source: Contact["source"]): Promise<void> {
  const limit = LIMITS.contactsPerTenant;
  if ((await tx.contact.count({ where: { tenant_id, source, removed: false } })) > limit)
    throw invalidField(["email"], "too_many_contacts", { limit });
}

/** An operator's contact is confirmed at once, and any other is asked by mail. A repeat adds and sends nothing. */
export async function addContact(
  context: Context,
  tenant_id: string,
  input: AddContactInput,
): Promise<{ contact: Contact; isNew: boolean }> {
  visibleTenant(context, tenant_id);
  const source = context.permissions.includes("manage_tenants") ? "operator" : "portal";
  return await transact(context.services, async (tx) => {
    if (source === "operator") await ensureTenant(tx, tenant_id);
    else if (!(await lockContacts(tx, tenant_id))) throw new Problem("not_found");
    const { row, isNew } = await enlist(tx, context, { ...input, tenant_id, source });
    await refusePastLimit(tx, tenant_id, source);
    const mustAsk = source === "portal" && (isNew || (row.status === "pending" && !awaitsConfirmation(row)));
    return { contact: presentContact(mustAsk ? await askToConfirm(tx, context, row) : row), isNew };
  });
}
