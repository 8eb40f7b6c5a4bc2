import type { SMTPServerOptions } from "smtp-server";
import { startInbox, type Inbox, type ReceivedMail } from "@/cli/demo/inbox";
import { until } from "./until";

export interface MailServer extends Inbox {
  /** The settings that send mail to it. */
  env: { CHASQUI_SMTP_URL: string; CHASQUI_MAIL_FROM: string };
  mailTo(address: string): ReceivedMail[];
  /** Waits until the address has this many, and gives the last of them. */
  waitForMail(address: string, count?: number): Promise<ReceivedMail>;
}

/** A real SMTP server on loopback. */
export async function startMailServer(options?: SMTPServerOptions): Promise<MailServer> {
  const inbox = await startInbox(options);
  const mailTo = (address: string) => inbox.mails.filter(({ recipient }) => recipient === address);
  return {
    ...inbox,
    env: { CHASQUI_SMTP_URL: `smtp://127.0.0.1:${inbox.port}`, CHASQUI_MAIL_FROM: "webhooks@example.com" },
    mailTo,
    async waitForMail(address, count = 1) {
      await until(`mail ${count} to ${address}`, () => mailTo(address).length >= count, { patienceMs: 30_000 });
      return mailTo(address)[count - 1]!;
    },
  };
}

export function headerOf(mail: ReceivedMail, name: string): string | undefined {
  return mail.headers.find(({ key }) => key === name)?.value;
}
