import type { Transaction } from "@/lib/platform/database/connect";
import { onlyRow } from "@/lib/platform/database/sql";

/** A worker reports every two seconds. */
export async function countLiveWorkers(tx: Transaction): Promise<number> {
  const rows = await tx.$queryRaw<{ count: number }[]>`
    select count(*)::int from chasqui.worker where seen_at > now() - interval '8 seconds'`;
  return onlyRow(rows).count;
}
