import { expireDeliveries } from "@/lib/domain/retention/expire-deliveries";
import type { Services } from "@/lib/platform/services";
import type { Loop } from "@/worker/loop";
import { startWalk } from "./walk";

/** Ends the deliveries that have waited 30 days for an endpoint that is inactive or down. */
export function startExpiry(services: Services): Loop {
  return startWalk(services, {
    name: "expiry",
    ageDays: 30,
    start: "",
    step: expireDeliveries,
    timeShare: 0.1,
    restMs: 600_000,
  });
}
