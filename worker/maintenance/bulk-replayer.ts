import { feedOperation, findUnfinished } from "@/lib/domain/bulk-operations/feed";
import type { Services } from "@/lib/platform/services";
import { startLoop, type Loop } from "@/worker/loop";

const IDLE_PAUSE_MS = 500;
const SHORTEST_WAIT_MS = 20;
const LONGEST_WAIT_MS = 1000;

/** Where this worker is with one operation. */
interface Pace {
  after: string;
  /** It grows while the operation waits for room, so that those which are stuck cost the others little. */
  waitMs: number;
  dueAt: number;
}

const FRESH: Pace = { after: "", waitMs: SHORTEST_WAIT_MS, dueAt: 0 };

async function step(services: Services, id: string, pace: Pace): Promise<Pace> {
  const { moved, after } = await feedOperation(services, id, { after: pace.after }).catch((err: unknown) => {
    services.log.error({ err, operationId: id }, "Cannot carry on with a bulk operation; the others go on");
    return { moved: false, after: "" };
  });
  const waitMs = moved ? SHORTEST_WAIT_MS : pace.waitMs;
  // It rests once every endpoint has had its turn.
  if (after !== "") return { after, waitMs, dueAt: 0 };
  return { after, waitMs: Math.min(waitMs * 1.25, LONGEST_WAIT_MS), dueAt: performance.now() + waitMs };
}

/** Gives each running bulk operation a step in turn, so that a huge one holds up no other. */
export function startBulkReplayer(services: Services): Loop {
  let paces = new Map<string, Pace>();
  return startLoop("bulk operator", services.log, async () => {
    paces = new Map((await findUnfinished(services)).map((id) => [id, paces.get(id) ?? FRESH]));
    let nextAt = performance.now() + IDLE_PAUSE_MS;
    for (const [id, last] of paces) {
      const pace = last.dueAt > performance.now() ? last : await step(services, id, last);
      paces.set(id, pace);
      nextAt = Math.min(nextAt, pace.dueAt);
    }
    return Math.max(nextAt - performance.now(), 0);
  });
}
