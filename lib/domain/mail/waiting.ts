import { countLiveWorkers } from "@/lib/domain/statistics/workers";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Mail } from "@/lib/platform/database/generated/client";
import { onlyRow, raw, sql } from "@/lib/platform/database/sql";
import type { Services } from "@/lib/platform/services";
import { ALL_IS_PAUSED } from "@/lib/queue/paused";
import { canSendMail } from "./queue";

// The mail that waits, as the workers take it and report on it.

/** A restored backup must send customers nothing until someone has looked at it. An operator may still need to get in. */
const MAY_BE_SENT = sql`m.expires_at > now() and (m.tenant_id is null or not ${raw(ALL_IS_PAUSED)})`;

export type ClaimedMail = Pick<Mail, "id" | "tenant_id" | "recipient" | "sealed_content" | "attempts">;

/**
 * Takes due mail for `leaseMs`, after which another worker may. News waits for earlier news to the same contact, so that
 * "recovered" cannot overtake "failing".
 */
export function claimMail(tx: Transaction, limit: number, leaseMs: number): Promise<ClaimedMail[]> {
  return tx.$queryRaw`
    update chasqui.mail set attempts = attempts + 1, due_at = now() + make_interval(secs => ${leaseMs / 1000})
    where id = any(array(
      select id from chasqui.mail m
      where due_at <= now() and ${MAY_BE_SENT} and (topic is not null or not exists (
        select from chasqui.mail
        where tenant_id = m.tenant_id and recipient = m.recipient and id < m.id and topic is null and expires_at > now()))
      order by topic is null, due_at limit ${limit} for update skip locked))
    returning id, tenant_id, recipient, sealed_content, attempts`;
}

/** Renews a claim, or ends it with the time of the next attempt. A worker that has lost its claim changes nothing. */
export async function postponeMail(
  tx: Transaction,
  mail: ClaimedMail,
  ms: number,
  serverFailed?: boolean,
): Promise<void> {
  await tx.$executeRaw`
    update chasqui.mail
    set due_at = now() + make_interval(secs => ${ms / 1000}), server_failed = coalesce(${serverFailed ?? null}::boolean, server_failed)
    where id = ${mail.id} and attempts = ${mail.attempts}`;
}

export async function finishMail(tx: Transaction, { id }: ClaimedMail): Promise<void> {
  await tx.mail.deleteMany({ where: { id } });
}

/** Tells every process that there is a worker to send mail. */
export async function reportMailer(tx: Transaction): Promise<void> {
  await tx.$executeRaw`
    insert into chasqui.mailer (id, seen_at) values (1, now()) on conflict (id) do update set seen_at = excluded.seen_at`;
}

/** Whether mail waits for a mail server that fails, or has waited a minute with no worker that has one. */
export async function isMailStuck(services: Services): Promise<boolean> {
  const { prisma } = services.db;
  const rows = await prisma.$queryRaw<{ stuck: boolean }[]>`
    select exists (
      select from chasqui.mail m where ${MAY_BE_SENT} and (server_failed or (due_at < now() - interval '1 minute'
        and not exists (select from chasqui.mailer where seen_at > now() - interval '2 minutes')))) as stuck`;
  // With no worker at all, that is the thing to report.
  return onlyRow(rows).stuck && (await countLiveWorkers(prisma)) > 0 && canSendMail(prisma, services);
}
