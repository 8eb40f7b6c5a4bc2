import { idAbove, idBelow } from "@/lib/platform/ids";
import type { Services } from "@/lib/platform/services";
import { transactBatch } from "@/lib/domain/transact";
import type { Progress } from "./progress";

const REPLAYS_PER_STEP = 100;
/** A replay is dated as its transaction starts, and its deliveries may be made as late as that can end. */
const LONGEST_TRANSACTION_MS = 60_000;

/** Deletes the next records of replays that were over before a time, unless a delivery still shows who asked for it. */
export function deleteOldReplays(services: Services, before: Date, after: string): Promise<Progress<string>> {
  return transactBatch(services, async (tx) => {
    const replays = await tx.replay.findMany({
      where: { id: { gt: after, lt: idBelow("rpl", before) } },
      select: { id: true, endpoint_id: true, created_at: true, bulk: { select: { finished_at: true } } },
      orderBy: { id: "asc" },
      take: REPLAYS_PER_STEP,
    });
    // Deliveries have no index by replay, so each is looked for among the ids of the time that it ran.
    const spans = replays.flatMap(({ id, endpoint_id, created_at, bulk }) => {
      const endedAt = bulk ? bulk.finished_at : created_at;
      if (endedAt === null || endedAt >= before) return [];
      const high = idAbove("dlv", new Date(endedAt.getTime() + LONGEST_TRANSACTION_MS));
      return { id, endpoint_id, low: idBelow("dlv", created_at), high };
    });
    await tx.$executeRaw`
      delete from chasqui.replay where id = any(array(
        select id from json_to_recordset(${JSON.stringify(spans)}::json) as r(id text, endpoint_id text, low text, high text)
        where (select true from chasqui.delivery d
               where d.endpoint_id = r.endpoint_id and d.id >= r.low and d.id < r.high and d.replay_id = r.id limit 1) is null))`;
    return { reached: replays.at(-1)?.id ?? after, done: replays.length < REPLAYS_PER_STEP };
  });
}
