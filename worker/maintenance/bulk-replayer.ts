import { feedOperation, findUnfinished, type Step } from "@/lib/domain/bulk-operations/feed";
import type { Services } from "@/lib/platform/services";
import { startLoop, type Loop } from "@/worker/loop";

const IDLE_PAUSE_MS = 500;
const SHORTEST_WAIT_MS = 20;

/** Gives each running bulk operation a step in turn. While all of them wait for room, it looks less and less often. */
export function startBulkReplayer(services: Services): Loop {
  let waitMs = SHORTEST_WAIT_MS;
  let lastSteps = new Map<string, Step>();
  return startLoop("bulk operator", services.log, async () => {
    const steps = new Map<string, Step>();
    for (const id of await findUnfinished(services)) {
      const step = await feedOperation(services, id, { after: lastSteps.get(id)?.after ?? "" }).catch(
        (err: unknown) => {
          services.log.error({ err, operationId: id }, "Cannot carry on with a bulk operation; the others go on");
          return { moved: false, after: "" };
        },
      );
      steps.set(id, step);
    }
    lastSteps = steps;
    if (steps.size === 0) return IDLE_PAUSE_MS;
    const taken = [...steps.values()];
    const moved = taken.some((step) => step.moved);
    waitMs = moved ? SHORTEST_WAIT_MS : Math.min(waitMs * 1.25, IDLE_PAUSE_MS);
    if (taken.every((step) => step.after === "")) return waitMs;
    // Some endpoints have yet to be looked at.
    return moved ? 0 : SHORTEST_WAIT_MS;
  });
}
