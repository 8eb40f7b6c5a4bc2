import { feedBulkReplay, type Feeding } from "@/lib/domain/replays/feed-bulk";
import type { Services } from "@/lib/platform/services";
import { ringWorkers } from "@/lib/queue/dispatch/doorbell";
import { startLoop, type Loop } from "@/worker/loop";

const IDLE_PAUSE_MS = 1000;
const SHORTEST_WAIT_MS = 20;

/** Feeds the running bulk replays in turn. While all of them wait for room, it looks less and less often. */
export function startBulkReplayer(services: Services): Loop {
  let waitMs = SHORTEST_WAIT_MS;
  return startLoop("bulk replayer", services.log, async () => {
    const { rows: jobs } = await services.db.pool.query<{ id: string; endpoint_id: string }>(
      "select id, endpoint_id from chasqui.bulk_replay join chasqui.replay using (id) where finished_at is null",
    );
    const feedings = new Set<Feeding>();
    for (const { id, endpoint_id } of jobs) {
      const feeding = await feedBulkReplay(services, id, endpoint_id).catch((err: unknown): Feeding => {
        services.log.error({ err, replayId: id }, "Cannot feed a bulk replay; the others go on");
        return "waiting";
      });
      if (feeding === "fed") ringWorkers(services);
      feedings.add(feeding);
    }
    if (jobs.length === 0) return IDLE_PAUSE_MS;
    const moved = feedings.has("fed") || feedings.has("searching");
    waitMs = moved ? SHORTEST_WAIT_MS : Math.min(waitMs * 1.25, IDLE_PAUSE_MS);
    return feedings.has("searching") ? 0 : waitMs;
  });
}
