import type { Context } from "@/lib/domain/context";
import { queueMail } from "@/lib/domain/mail/queue";
import { translatorFor } from "@/lib/i18n/define-messages";
import { mailMessages } from "@/lib/i18n/messages/mail";
import type { Transaction } from "@/lib/platform/database/connect";
import type { MintedLink } from "./links";

const translate = translatorFor(mailMessages);

/** Mails an invitation or a password reset to its address, in the caller's language. Says false with no mail server. */
export function mailLink(
  tx: Transaction,
  { services, locale, actor }: Context,
  { row, url }: MintedLink,
): Promise<boolean> {
  const purpose = row.purpose === "password_reset" ? row.purpose : "invitation";
  const values = { inviter: actor.name, site: services.settings.publicUrl, role: row.role };
  const subject = translate(locale, `${purpose}_subject`);
  return queueMail(tx, services, {
    to: row.email ?? "",
    locale,
    linkId: row.id,
    topic: "operator link",
    expiresAt: row.expires_at,
    letter: {
      subject,
      heading: subject,
      blocks: [
        { text: translate(locale, `${purpose}_text`, values) },
        { action: translate(locale, `${purpose}_action`), url },
      ],
      footer: translate(locale, `${purpose}_footer`),
    },
  });
}
