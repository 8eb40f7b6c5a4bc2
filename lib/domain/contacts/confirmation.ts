import type { Contact, ContactParams } from "@/lib/contracts/access/contacts";
import { Problem } from "@/lib/contracts/common/problems";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import type { Letter } from "@/lib/domain/mail/letter";
import { queueMail } from "@/lib/domain/mail/queue";
import { countTry } from "@/lib/domain/tries";
import { translatorFor } from "@/lib/i18n/define-messages";
import type { Locale } from "@/lib/i18n/locales";
import { confirmationMailMessages } from "@/lib/i18n/messages/confirmation-mail";
import { clock } from "@/lib/platform/clock";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Contact as ContactRow } from "@/lib/platform/database/generated/client";
import { hashToken, newToken } from "@/lib/platform/tokens";
import { presentContact, withContact } from "./stored";
import { linkPageUrl } from "./urls";

const DAY_SECONDS = 86_400;
const LINK_DAYS = 3;

/** Confirmation mails in a day. The tenant's limit also holds for many spellings of one mailbox, such as `name+1@`. */
const DAILY = { perTenant: 30, perContact: 3, perAddress: 10 };

const t = translatorFor(confirmationMailMessages);

/** The counts are kept apart from the contact, so removing it resets none. They outlive an erasure, so their keys are hashed. */
async function countMail(tx: Transaction, { tenant_id, email }: ContactRow): Promise<void> {
  const counts: [of: object, tries: number][] = [
    [{ tenant_id }, DAILY.perTenant],
    [{ tenant_id, email }, DAILY.perContact],
    [{ email }, DAILY.perAddress],
  ];
  for (const [of, tries] of counts) {
    const key = `confirmation ${hashToken(JSON.stringify(of))}`;
    await countTry(tx, key, { tries, seconds: DAY_SECONDS, refusal: "too_many_confirmations" });
  }
}

/** It goes to whoever a portal's user names, so it holds nothing that they wrote. */
function confirmationLetter(locale: Locale, tenant: string, url: string): Letter {
  return {
    subject: t(locale, "subject", { tenant }),
    heading: t(locale, "heading"),
    blocks: [
      { text: t(locale, "why", { tenant }) },
      { action: t(locale, "action"), url },
      { text: t(locale, "life", { days: LINK_DAYS }) },
    ],
    footer: t(locale, "ignore"),
  };
}

/** Mails a new link, which ends the one before. */
export async function askToConfirm(tx: Transaction, context: Context, row: ContactRow): Promise<ContactRow> {
  const { services } = context;
  const { id, tenant_id: tenantId, email, locale } = presentContact(row);
  const token = newToken();
  const expiresAt = new Date(clock.now() + LINK_DAYS * DAY_SECONDS * 1000);
  const tenant = await tx.tenant.findUniqueOrThrow({ where: { id: tenantId } });
  const letter = confirmationLetter(locale, tenant.name, linkPageUrl(services.settings, "confirm", token));
  const mail = { to: email, locale, tenantId, topic: `confirmation ${id}`, expiresAt, letter };
  if (!(await queueMail(tx, services, mail))) throw new Problem("mail_not_configured");
  await countMail(tx, row);
  await recordAudit(tx, context, "contact.confirmation_sent", row, { email });
  return tx.contact.update({
    where: { id },
    data: { confirmation_hash: hashToken(token), confirmation_expires_at: expiresAt },
  });
}

/** Also the way back for somebody who has unsubscribed. One who has confirmed meanwhile is sent nothing. */
export function resendConfirmation(context: Context, params: ContactParams): Promise<Contact> {
  return withContact(context, params, async (tx, row) =>
    presentContact(row.status === "confirmed" ? row : await askToConfirm(tx, context, row)),
  );
}
