import type { ContactLink, UsedContactLink } from "@/lib/contracts/access/contacts";
import { Problem } from "@/lib/contracts/common/problems";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { dropMail } from "@/lib/domain/mail/queue";
import { getBranding } from "@/lib/domain/portal/settings";
import { transact } from "@/lib/domain/transact";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Contact as ContactRow } from "@/lib/platform/database/generated/client";
import type { Services } from "@/lib/platform/services";
import { hashToken } from "@/lib/platform/tokens";
import { awaitsConfirmation, lockContacts, presentContact } from "./stored";

type Purpose = ContactLink["purpose"];

const OUTCOMES = { confirm: "confirmed", unsubscribe: "unsubscribed" } as const;

interface Link extends Pick<ContactLink, "purpose" | "state"> {
  row: ContactRow;
}

async function findContactLink(tx: Transaction, token: string): Promise<Link> {
  const hash = hashToken(token);
  const row = await tx.contact.findFirst({ where: { OR: [{ confirmation_hash: hash }, { unsubscribe_hash: hash }] } });
  if (!row) throw new Problem("link_expired");
  const purpose = row.unsubscribe_hash === hash ? "unsubscribe" : "confirm";
  if (row.status === OUTCOMES[purpose]) return { row, purpose, state: "done" };
  return { row, purpose, state: purpose === "unsubscribe" || awaitsConfirmation(row) ? "open" : "expired" };
}

/** What a link's page shows. It changes nothing, since mail scanners open links. */
export async function inspectContactLink(services: Services, token: string): Promise<ContactLink> {
  const { prisma } = services.db;
  const { row, purpose, state } = await findContactLink(prisma, token);
  const { tenant_id, email, locale } = presentContact(row);
  const tenant = await prisma.tenant.findUnique({ where: { id: tenant_id } });
  if (!tenant) throw new Problem("link_expired");
  return { purpose, state, email, locale, tenant_name: tenant.name, branding: await getBranding(services) };
}

/** Confirms or unsubscribes. A repeat changes nothing, and gets the same answer. */
export function followContactLink(context: Context, purpose: Purpose, token: string): Promise<UsedContactLink> {
  return transact(context.services, async (tx) => {
    await lockContacts(tx, (await findContactLink(tx, token)).row.tenant_id);
    // Read again: the contact may have changed while the lock was awaited.
    const { row, ...link } = await findContactLink(tx, token);
    if (link.purpose !== purpose || link.state === "expired") throw new Problem("link_expired");
    const { id, tenant_id, email } = row;
    const status = OUTCOMES[purpose];
    if (link.state === "open") {
      await tx.contact.update({ where: { id }, data: { status, confirmation_expires_at: null } });
      await dropMail(tx, { tenantId: tenant_id, to: email });
      const asThemselves: Context = { ...context, actor: { type: "portal", id, name: email } };
      await recordAudit(tx, asThemselves, `contact.${status}`, row, { email });
    }
    return { email, status };
  });
}
