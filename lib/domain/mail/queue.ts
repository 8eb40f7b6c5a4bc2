import { clock } from "@/lib/platform/clock";
import type { Transaction } from "@/lib/platform/database/connect";
import { onlyRow, raw } from "@/lib/platform/database/sql";
import { newId } from "@/lib/platform/ids";
import type { Services } from "@/lib/platform/services";
import { HAS_MAILER } from "@/lib/queue/pending/losses";
import type { Content } from "./letter";

const LIFE_MS = 3 * 24 * 3_600_000;

export interface NewMail extends Content {
  to: string;
  /** Left out for mail to an operator. */
  tenantId?: string;
  /** The operator's link that it carries. */
  linkId?: string;
  /** Replaces an unsent mail to the same address on this topic, and goes ahead of news, since someone waits for it. */
  topic?: string;
  /** When to give up. In three days by default. */
  expiresAt?: Date;
}

/** Only workers send mail, so a process that lacks the setting goes by theirs. */
export async function canSendMail(tx: Transaction, { settings }: Services): Promise<boolean> {
  if (settings.mail) return true;
  return onlyRow(await tx.$queryRaw<{ found: boolean }[]>`select ${raw(HAS_MAILER)} as found`).found;
}

/** Stores mail for a worker to send once the transaction commits. With no mail server it stores none, and says false. */
export async function queueMail(tx: Transaction, services: Services, ...mails: NewMail[]): Promise<boolean> {
  if (!(await canSendMail(tx, services))) return false;
  for (const { to, topic } of mails) if (topic) await tx.mail.deleteMany({ where: { recipient: to, topic } });
  await tx.mail.createMany({
    data: mails.map(({ to, tenantId, linkId, topic, expiresAt, ...content }) => ({
      id: newId("mail"),
      tenant_id: tenantId,
      link_id: linkId,
      recipient: to,
      topic,
      sealed_content: services.cipher.seal(JSON.stringify(content satisfies Content)),
      expires_at: expiresAt ?? new Date(clock.now() + LIFE_MS),
    })),
  });
  return true;
}

/** Drops what is still to be sent to someone who is no longer a tenant's contact. */
export async function dropMail(tx: Transaction, { tenantId, to }: { tenantId: string; to: string }): Promise<void> {
  await tx.mail.deleteMany({ where: { tenant_id: tenantId, recipient: to } });
}
