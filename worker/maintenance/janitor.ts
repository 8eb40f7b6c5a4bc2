import { forgetExpired } from "@/lib/domain/installation/forget-expired";
import { trimStatistics } from "@/lib/domain/statistics/trim";
import type { Services } from "@/lib/platform/services";
import { trimWakes } from "@/lib/queue/dispatch/trim-wakes";
import { startLoop, type Loop } from "@/worker/loop";

const INTERVAL_MS = 10_000;
const ROUNDS_PER_CLEAR_OUT = 60;

/** Removes bookkeeping that has served its purpose. It never touches the history. */
export function startJanitor({ db, log }: Services): Loop {
  let round = 0;
  return startLoop("janitor", log, async () => {
    await trimWakes(db);
    if (round % ROUNDS_PER_CLEAR_OUT === 0) {
      await forgetExpired(db);
      await trimStatistics(db);
    }
    round += 1;
    return INTERVAL_MS;
  });
}
