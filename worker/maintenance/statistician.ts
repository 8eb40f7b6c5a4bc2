import { foldTallies } from "@/lib/domain/statistics/fold";
import type { Services } from "@/lib/platform/services";
import { startLoop, type Loop } from "@/worker/loop";

const SHORTEST_PAUSE_MS = 1000;
/** For what a worker that has stopped left behind. */
const LONGEST_PAUSE_MS = 30_000;
/** A fold costs by the endpoint, so with very many it runs less often, and takes no more than this share of the time. */
const TIME_SHARE = 0.05;

/** Keeps the statistics a moment behind the results. Nudge it when there are new ones. */
export function startStatistician({ db, log }: Services): Loop {
  let pauseMs = SHORTEST_PAUSE_MS;
  const loop = startLoop("statistician", log, async () => {
    const startedAt = performance.now();
    const moreWaiting = await foldTallies(db);
    pauseMs = Math.max((performance.now() - startedAt) / TIME_SHARE, SHORTEST_PAUSE_MS);
    return moreWaiting ? 0 : LONGEST_PAUSE_MS;
  });
  return { nudge: () => loop.nudge(pauseMs), stop: () => loop.stop() };
}
