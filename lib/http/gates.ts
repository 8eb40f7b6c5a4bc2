import { LIMITS } from "@/lib/contracts/limits";
import type { Settings } from "@/lib/platform/settings";
import { Gate } from "./admission";
import type { Route } from "./route";

/** Gives each route's gate. Publishing has its own, so that it and the other routes cannot crowd each other out. */
export function createGates({ maxPayloadBytes }: Settings): (route: Route) => Gate {
  const heavyBytes = Math.max(LIMITS.heavyBytesInProgress, maxPayloadBytes * LIMITS.requestToPayload);
  const bytes = heavyBytes + LIMITS.lightBytesInProgress;
  const publishing = new Gate({ requests: LIMITS.publishesInProgress, bytes, heavyBytes });
  const ordinary = new Gate({ requests: LIMITS.ordinaryRequestsInProgress, bytes, heavyBytes });
  // A busy process is alive, and must not be restarted for it.
  const liveness = new Gate({ requests: Infinity, bytes: Infinity, heavyBytes: Infinity });
  return (route) => (route.publishes ? publishing : route.path === "/healthz" ? liveness : ordinary);
}
