import { transact } from "@/lib/domain/transact";
import { countTry } from "@/lib/domain/tries";
import type { Services } from "@/lib/platform/services";

const WINDOW = { seconds: 60, refusal: "too_many_sign_ins" } as const;
/** At one account: from one address, or from all the browsers that are known to it. */
const TRIES_PER_GUESSER = 10;
/** From all addresses. One address can spend two of its own windows within one of these, and must not fill it. */
const TRIES_PER_ACCOUNT = 3 * TRIES_PER_GUESSER;
/** At all accounts. Many people may share an address, so this only bounds the work of hashing passwords. */
const TRIES_PER_ADDRESS = 100;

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
    if (!known) await countTry(tx, `address ${address}`, { ...WINDOW, tries: TRIES_PER_ADDRESS });
    for (const [key, tries] of Object.entries(atAccount)) await countTry(tx, key, { ...WINDOW, tries });
  });
  const result = await signIn();
  // One at a time, so that this holds no lock while it waits for a try that is being counted.
  for (const key of Object.keys(atAccount)) await services.db.prisma.signInTries.deleteMany({ where: { key } });
  return result;
}
