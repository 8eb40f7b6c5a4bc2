import type { Contact, ContactParams } from "@/lib/contracts/access/contacts";
import { found } from "@/lib/contracts/common/problems";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { transact } from "@/lib/domain/transact";
import type { Locale } from "@/lib/i18n/locales";
import { clock } from "@/lib/platform/clock";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Contact as ContactRow } from "@/lib/platform/database/generated/client";

export function presentContact(row: ContactRow): Contact {
  const { id, tenant_id, email, status, source } = row;
  return {
    id,
    tenant_id,
    email,
    locale: row.locale as Locale,
    status,
    source,
    confirmation_expires_at: row.confirmation_expires_at?.toISOString() ?? null,
    created_at: row.created_at.toISOString(),
  };
}

export function awaitsConfirmation({ confirmation_expires_at }: ContactRow): boolean {
  return confirmation_expires_at !== null && confirmation_expires_at > clock.date();
}

/** Changes to one tenant's contacts take turns at its row, and its erasure waits for them. Says whether it exists. */
export async function lockContacts(tx: Transaction, tenantId: string): Promise<boolean> {
  return (await tx.$executeRaw`select from chasqui.tenant where id = ${tenantId} for no key update`) > 0;
}

/** Runs `work` in a transaction, on a contact that the caller can see and that nobody else is changing. */
export async function withContact<Result>(
  context: Context,
  { id: tenant_id, contact_id: id }: ContactParams,
  work: (tx: Transaction, row: ContactRow) => Promise<Result>,
): Promise<Result> {
  visibleTenant(context, tenant_id);
  return await transact(context.services, async (tx) => {
    await lockContacts(tx, tenant_id);
    return work(tx, found(await tx.contact.findFirst({ where: { id, tenant_id, removed: false } })));
  });
}
