import { tryAgainIn, type ProblemCode } from "@/lib/contracts/common/problems";
import type { Transaction } from "@/lib/platform/database/connect";

export interface Allowance {
  tries: number;
  seconds: number;
  refusal: ProblemCode;
}

/** Counts a try under `key`, across all web processes, and refuses one past the allowance. A rollback takes it back. */
export async function countTry(tx: Transaction, key: string, allowance: Allowance): Promise<void> {
  const [{ count, seconds }] = await tx.$queryRaw<[{ count: number; seconds: number }]>`
    insert into chasqui.sign_in_tries as t (key, count, expires_at)
    values (${key}, 1, now() + make_interval(secs => ${allowance.seconds}))
    on conflict (key) do update set
      count = case when t.expires_at <= now() then 1 else t.count + 1 end,
      expires_at = case when t.expires_at <= now() then excluded.expires_at else t.expires_at end
    returning count, ceil(date_part('epoch', expires_at - now()))::int as seconds`;
  if (count > allowance.tries) throw tryAgainIn(allowance.refusal, seconds * 1000);
}
