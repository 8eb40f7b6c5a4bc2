import { tryAgainIn } from "@/lib/contracts/problems";
import type { Database } from "@/lib/platform/database/connect";

const WINDOW_SECONDS = 60;
const TRIES_PER_ACCOUNT = 10;
/** Behind a proxy everyone shares one address, so this only bounds the work of hashing passwords. */
const TRIES_PER_ADDRESS = 100;

async function countTry({ prisma }: Database, key: string, allowed: number): Promise<void> {
  const [{ count, seconds }] = await prisma.$queryRaw<[{ count: number; seconds: number }]>`
    insert into chasqui.sign_in_tries as t (key, count, expires_at)
    values (${key}, 1, now() + make_interval(secs => ${WINDOW_SECONDS}))
    on conflict (key) do update set
      count = case when t.expires_at <= now() then 1 else t.count + 1 end,
      expires_at = case when t.expires_at <= now() then excluded.expires_at else t.expires_at end
    returning count, ceil(date_part('epoch', expires_at - now()))::int as seconds`;
  if (count > allowed) throw tryAgainIn("too_many_sign_ins", seconds * 1000);
}

/** Limits tries across all web processes. better-auth's own limit goes by a header that the caller can forge. */
export async function limitingSignIns<Result>(
  db: Database,
  from: { email: string; address: string },
  signIn: () => Promise<Result>,
): Promise<Result> {
  const account = `account ${from.email}`;
  await countTry(db, `address ${from.address}`, TRIES_PER_ADDRESS);
  await countTry(db, account, TRIES_PER_ACCOUNT);
  const result = await signIn();
  await db.prisma.signInTries.deleteMany({ where: { OR: [{ key: account }, { expires_at: { lt: new Date() } }] } });
  return result;
}
