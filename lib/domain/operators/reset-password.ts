import { emailSchema } from "@/lib/contracts/access/operators";
import { Problem } from "@/lib/contracts/common/problems";
import { canSendMail } from "@/lib/domain/mail/queue";
import { countTry, type Allowance } from "@/lib/domain/tries";
import type { Transaction } from "@/lib/platform/database/connect";
import { takeTurn } from "@/lib/platform/database/sql";
import type { Services } from "@/lib/platform/services";
import { recordAudit } from "@/lib/domain/audit/record";
import { systemContext, type Context } from "@/lib/domain/context";
import { transact } from "@/lib/domain/transact";
import { mintLink } from "./links";
import { setTimeout } from "node:timers/promises";
import { mailLink } from "./mail-link";

const HOUR_SECONDS = 3600;
const FOR_ONE_ACCOUNT: Allowance = { tries: 3, seconds: HOUR_SECONDS, refusal: "too_many_sign_ins" };
const FROM_ONE_ADDRESS: Allowance = { ...FOR_ONE_ACCOUNT, tries: 20 };
/** Far longer than making a link takes, so that the time of the answer does not tell whether one was made. */
const ANSWER_AFTER_MS = 200;

export interface ResetLink {
  url: string;
  mailed: boolean;
}

/** The old password works until the link is used. Null if no operator has the address. */
async function offerReset(tx: Transaction, context: Context, email: string): Promise<ResetLink | null> {
  await takeTurn(tx, "operators");
  const operator = await tx.operator.findUnique({ where: { email } });
  if (!operator) return null;
  await recordAudit(tx, context, "operator.reset_requested", operator.id);
  const link = await mintLink(tx, context.services.settings, { purpose: "password_reset", email, role: operator.role });
  return { url: link.url, mailed: await mailLink(tx, context, link) };
}

/** For the command line. */
export async function createPasswordResetLink(services: Services, typedEmail: string): Promise<ResetLink> {
  const email = emailSchema.safeParse(typedEmail).data ?? "";
  const link = await transact(services, (tx) => offerReset(tx, systemContext(services), email));
  if (!link) throw new Error(`No operator has the address ${JSON.stringify(typedEmail)}.`);
  return link;
}

/** For anyone at the sign-in page. It answers and counts alike whether or not the account exists. */
export async function requestPasswordReset(context: Context, email: string, clientAddress: string): Promise<void> {
  const answerTime = setTimeout(ANSWER_AFTER_MS);
  await transact(context.services, async (tx) => {
    if (!(await canSendMail(tx, context.services))) throw new Problem("mail_not_configured");
    await countTry(tx, `reset from ${clientAddress}`, FROM_ONE_ADDRESS);
    await countTry(tx, `reset of ${email}`, FOR_ONE_ACCOUNT);
    await offerReset(tx, context, email);
  });
  await answerTime;
}
