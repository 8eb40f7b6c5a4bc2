import type { NodemailerError } from "nodemailer";
import type { MailSettings } from "@/lib/platform/mail-settings";
import type { Services } from "@/lib/platform/services";
import { OWN_BRAND, portalBrand } from "./brand";
import { layOut } from "./layout";
import type { Content } from "./letter";
import type { ClaimedMail } from "./waiting";

const TIMEOUTS = { dnsTimeout: 10_000, connectionTimeout: 10_000, greetingTimeout: 15_000, socketTimeout: 30_000 };

export const MAIL_RESULTS = ["sent", "deferred", "refused", "server_failed"] as const;

export interface MailOutcome {
  /** `deferred` and `refused` concern this mail alone, for now and for good. */
  result: (typeof MAIL_RESULTS)[number];
  /** Fit for the log. */
  reason?: string;
}

/** The server is closing, or wants a login. Either can come as the reply to any command. */
const ABOUT_THE_SESSION = [421, 530];

function outcomeOf({ code, command = "", responseCode, permanent, message }: NodemailerError): MailOutcome {
  // A reply to a login may repeat what it was sent.
  if (code === "EAUTH") return { result: "server_failed", reason: `The login was refused (${responseCode ?? code})` };
  const isAboutMail =
    ["RCPT TO", "DATA"].includes(command) &&
    responseCode !== undefined &&
    !ABOUT_THE_SESSION.includes(responseCode) &&
    // A server that will not relay for us says so at the recipient, with no code of its own. That must not drop all mail.
    !/\brelay(ing)? (access )?(denied|not (permitted|allowed))|unable to relay/i.test(message);
  if (!isAboutMail) return { result: "server_failed", reason: message };
  return { result: permanent ? "refused" : "deferred", reason: message };
}

/** Hands one mail to the mail server. */
export async function sendMail(
  services: Services,
  { server, from }: MailSettings,
  mail: ClaimedMail,
  signal: AbortSignal,
): Promise<MailOutcome> {
  const content = JSON.parse(services.cipher.open(mail.sealed_content)) as Content;
  const brand = mail.tenant_id === null ? OWN_BRAND : await portalBrand(services.db.prisma, services, content.locale);
  // Not at the top, so that a worker with no mail server never loads it.
  const { createTransport } = await import("nodemailer");
  return createTransport({ ...server, ...TIMEOUTS })
    .sendMail({
      ...layOut(content, brand),
      from: { name: from.name || brand.name, address: from.address },
      to: { name: "", address: mail.recipient },
      // The same at every attempt, so that mailboxes can drop the copy that a crash after sending leaves.
      messageId: `<${mail.id}@${from.address.split("@").at(-1)}>`,
      headers: {
        "Auto-Submitted": "auto-generated",
        "Content-Language": content.locale,
        ...(content.unsubscribe && {
          "List-Unsubscribe": { prepared: true, value: `<${content.unsubscribe.oneClickUrl}>` },
          "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        }),
      },
      signal,
    })
    .then((): MailOutcome => ({ result: "sent" }), outcomeOf);
}
