import { tryAgainIn } from "@/lib/contracts/problems";
import { transact } from "@/lib/domain/transact";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Services } from "@/lib/platform/services";

const WINDOW_SECONDS = 60;
const TRIES_PER_ACCOUNT = 10;
/** Behind a proxy everyone shares one address, so this only bounds the work of hashing passwords. */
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
 * Limits tries across all web processes. better-auth's own limit goes by a header that the caller can forge. The browsers
 * that are `known` to an account have an allowance of their own, so that strangers cannot lock its operator out.
 */
export async function limitingSignIns<Result>(
  services: Services,
  from: { email: string; address: string; known: boolean },
  signIn: () => Promise<Result>,
): Promise<Result> {
  const key = `${from.known ? "known" : "account"} ${from.email}`;
  // A refusal rolls both counts back, so hammering one account does not use up a shared address.
  await transact(services, async (tx) => {
    if (!from.known) await countTry(tx, `address ${from.address}`, TRIES_PER_ADDRESS);
    await countTry(tx, key, TRIES_PER_ACCOUNT);
  });
  const result = await signIn();
  await services.db.prisma.signInTries.deleteMany({ where: { key } });
  return result;
}
