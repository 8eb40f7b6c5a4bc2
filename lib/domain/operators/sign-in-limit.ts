import { tryAgainIn } from "@/lib/contracts/common/problems";
import { transact } from "@/lib/domain/transact";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Services } from "@/lib/platform/services";

const WINDOW_SECONDS = 60;
/** At one account: from one address, or from all the browsers that are known to it. */
const TRIES_PER_GUESSER = 10;
/** From all addresses. One address can spend two of its own windows within one of these, and must not fill it. */
const TRIES_PER_ACCOUNT = 3 * TRIES_PER_GUESSER;
/** At all accounts. Many people may share an address, so this only bounds the work of hashing passwords. */
const TRIES_PER_ADDRESS = 100;

async function countTry(tx: Transaction, key: string, allowed: number): Promise<void> {
  const [{ count, seconds }] = await tx.$queryRaw<[{ count: number; seconds: number }]>`
    insert into chasqui.sign_in_tries as t (key, count, expires_at)
    values (${key}, 1, now() + make_interval(secs => ${WINDOW_SECONDS}))
    on conflict (key) do update set
      count = case when t.expires_at <= now() then 1 else t.count + 1 end,
      expires_at = case when t.expires_at <= now() then excluded.expires_at else t.expires_at end
    returning count, ceil(date_part('epoch', expires_at - now()))::int as seconds`;
  if (count > allowed) throw tryAgainIn("too_many_sign_ins", seconds * 1000);
}

/**
 * Limits tries across all web processes. better-auth's own limit believes `X-Forwarded-For` from anyone. The browsers
 * that are `known` to an account have an allowance of their own, so that strangers cannot lock its operator out.
 */
export async function limitingSignIns<Result>(
  services: Services,
  from: { email: string; address: string; known: boolean },
  signIn: () => Promise<Result>,
): Promise<Result> {
  const { email, address, known } = from;
  const atAccount = known
    ? { [`known ${email}`]: TRIES_PER_GUESSER }
    : { [`guesser ${email} ${address}`]: TRIES_PER_GUESSER, [`account ${email}`]: TRIES_PER_ACCOUNT };
  // A refusal rolls every count back, so hammering uses up neither the account nor a shared address.
  await transact(services, async (tx) => {
    if (!known) await countTry(tx, `address ${address}`, TRIES_PER_ADDRESS);
    for (const [key, allowed] of Object.entries(atAccount)) await countTry(tx, key, allowed);
  });
  const result = await signIn();
  // One at a time, so that this holds no lock while it waits for a try that is being counted.
  for (const key of Object.keys(atAccount)) await services.db.prisma.signInTries.deleteMany({ where: { key } });
  return result;
}
