import { Counter } from "prom-client";
import { MAIL_RESULTS, sendMail, type MailOutcome } from "@/lib/domain/mail/send";
import { claimMail, finishMail, postponeMail, reportMailer, type ClaimedMail } from "@/lib/domain/mail/waiting";
import { registryOf } from "@/lib/platform/metrics";
import { sharedPerProcess, type Services } from "@/lib/platform/services";
import { startLoop, type Loop } from "@/worker/loop";

const AT_ONCE = 4;
const IDLE_MS = 1000;
const REPORT_MS = 30_000;
/** For a server that keeps a connection alive without ever finishing. */
const LONGEST_SEND_MS = 120_000;
/** How long a stopping worker lets its mail finish. */
const STOP_PATIENCE_MS = 5000;

const doubling = (failures: number, firstMs: number, longestMs: number): number =>
  Math.min(firstMs * 2 ** (failures - 1), longestMs);
const afterServerFailure = (failures: number): number => doubling(failures, 1000, 30_000);
const afterDeferral = (attempts: number): number => doubling(attempts, 5000, 900_000);

const counterOf = sharedPerProcess((services) => {
  const counter = new Counter({
    name: "chasqui_mail_attempts_total",
    help: "Attempts to send mail, by result.",
    labelNames: ["result"],
    registers: [registryOf(services)],
  });
  for (const result of MAIL_RESULTS) counter.inc({ result }, 0);
  return counter;
});

/** Sends the mail that waits, if this worker has a mail server. */
export function startMailer(services: Services): Pick<Loop, "stop">[] {
  const { db, log, settings } = services;
  const { mail: mailSettings, timing } = settings;
  if (!mailSettings) return [];
  const counter = counterOf(services);
  const sending = new Set<AbortController>();
  let failedRounds = 0;

  const sendWhileClaimed = async (mail: ClaimedMail): Promise<MailOutcome> => {
    const cutOff = new AbortController();
    sending.add(cutOff);
    const deadline = setTimeout(() => cutOff.abort(), LONGEST_SEND_MS);
    const renewal = startLoop("renewal of a mail's claim", log, async () => {
      await postponeMail(db.prisma, mail, timing.leaseMs);
      return timing.renewalMs;
    });
    try {
      return await sendMail(services, mailSettings, mail, cutOff.signal);
    } finally {
      sending.delete(cutOff);
      clearTimeout(deadline);
      await renewal.stop();
    }
  };

  async function attempt(mail: ClaimedMail): Promise<MailOutcome["result"]> {
    const { result, reason } = await sendWhileClaimed(mail);
    counter.inc({ result });
    const about = { mail_id: mail.id, tenant_id: mail.tenant_id, reason };
    if (result === "server_failed") {
      log.warn({ reason }, "Cannot send mail through CHASQUI_SMTP_URL; it waits");
      await postponeMail(db.prisma, mail, afterServerFailure(mail.attempts), true);
    } else if (result === "deferred") {
      log.warn(about, "The mail server put a mail off; it is tried again");
      await postponeMail(db.prisma, mail, afterDeferral(mail.attempts), false);
    } else {
      if (result === "refused") log.warn(about, "The mail server refused a mail; it is dropped");
      await finishMail(db.prisma, mail);
    }
    return result;
  }

  const reporter = startLoop("mailer's report", log, () => reportMailer(db.prisma).then(() => REPORT_MS));
  const loop = startLoop("mailer", log, async () => {
    const claimed = await claimMail(db.prisma, AT_ONCE, timing.leaseMs);
    if (claimed.length === 0) return IDLE_MS;
    const attempts = claimed.map(attempt);
    // All must have ended before a failure ends the round, or a stop would not wait for the others.
    await Promise.allSettled(attempts);
    const isDown = (await Promise.all(attempts)).every((result) => result === "server_failed");
    failedRounds = isDown ? failedRounds + 1 : 0;
    return isDown ? afterServerFailure(failedRounds) : 0;
  });

  async function stop(): Promise<void> {
    const impatience = setTimeout(() => sending.forEach((cutOff) => cutOff.abort()), STOP_PATIENCE_MS);
    await loop.stop();
    clearTimeout(impatience);
  }
  return [reporter, { stop }];
}
