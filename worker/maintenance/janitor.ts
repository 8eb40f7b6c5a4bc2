import type { Services } from "@/lib/platform/services";
import { trimWakes } from "@/lib/queue/trim-wakes";
import { startLoop, type Loop } from "@/worker/loop";

const INTERVAL_MS = 10_000;
const HOUR_MS = 3_600_000;

/** Removes bookkeeping that has served its purpose. It never touches the history. */
export function startJanitor({ db, log }: Services): Loop {
  return startLoop("janitor", log, async () => {
    await trimWakes(db);
    await db.prisma.worker.deleteMany({ where: { seen_at: { lt: new Date(Date.now() - HOUR_MS) } } });
    return INTERVAL_MS;
  });
}
