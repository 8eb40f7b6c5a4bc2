import type { Transaction } from "@/lib/platform/database/connect";
import { onlyRow, sql } from "@/lib/platform/database/sql";
import type { OwnFailure } from "@/lib/protocol/own-failure";

/** A worker reports every two seconds. */
export const LIVE_WORKERS = sql`chasqui.worker where seen_at > now() - interval '8 seconds'`;

export async function countLiveWorkers(tx: Transaction): Promise<number> {
  return onlyRow(await tx.$queryRaw<{ count: number }[]>`select count(*)::int from ${LIVE_WORKERS}`).count;
}

/** The first release knows nothing of pauses. */
export async function hasWorkerOfFirstRelease(tx: Transaction): Promise<boolean> {
  return (await tx.$executeRaw`select from ${LIVE_WORKERS} and not keeps_routines`) > 0;
}

/** The reasons why requests cannot leave some worker. */
export async function ownFailuresOfWorkers(tx: Transaction): Promise<OwnFailure[]> {
  const rows = await tx.$queryRaw<{ own_failure: OwnFailure }[]>`
    select distinct own_failure from ${LIVE_WORKERS} and own_failure is not null order by 1`;
  return rows.map((row) => row.own_failure);
}
