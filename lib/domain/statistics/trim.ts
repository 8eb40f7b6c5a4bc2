import type { Database } from "@/lib/platform/database/connect";
import { HOUR, MINUTE } from "./periods";

/** Drops the rows that no range reaches any more. */
export async function trimStatistics({ prisma }: Database): Promise<void> {
  await prisma.$executeRaw`
    delete from chasqui.statistic where ctid = any(array(
      select ctid from chasqui.statistic
      where (seconds = ${MINUTE} and started_at < now() - interval '2 hours')
        or (seconds = ${HOUR} and started_at < now() - interval '32 days')
      for update skip locked))`;
}
