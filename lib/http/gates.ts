import { LIMITS } from "@/lib/contracts/common/limits";
import { METRICS_PATH } from "@/lib/platform/metrics";
import type { Settings } from "@/lib/platform/settings";
import { Gate } from "./admission";
import type { Route } from "./route";

const SCRAPES_IN_PROGRESS = 100;

/** Gives a route's gate, or with no route the pages'. Publishing has its own, so that it and the rest cannot crowd each other out. */
export function createGates({ maxPayloadBytes }: Settings): (route?: Route) => Gate {
  const heavyBytes = Math.max(LIMITS.heavyBytesInProgress, maxPayloadBytes * LIMITS.requestToPayload);
  const bytes = heavyBytes + LIMITS.lightBytesInProgress;
  const publishing = new Gate({ requests: LIMITS.publishesInProgress, bytes, heavyBytes });
  const ordinary = new Gate({ requests: LIMITS.ordinaryRequestsInProgress, bytes, heavyBytes });
  // A busy process is alive, and must not be restarted for it.
  const liveness = new Gate({ requests: Infinity, bytes: Infinity, heavyBytes: Infinity });
  // Metrics matter most when everything else is refused.
  const scrapes = new Gate({ requests: SCRAPES_IN_PROGRESS, bytes, heavyBytes });
  const byPath = new Map([
    ["/healthz", liveness],
    [METRICS_PATH, scrapes],
  ]);
  return (route) => (route?.publishes ? publishing : (byPath.get(route?.path ?? "") ?? ordinary));
}
