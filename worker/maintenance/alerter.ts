import { raiseAlerts, REVIEW_SECONDS } from "@/lib/domain/alerts/raise";
import type { Services } from "@/lib/platform/services";
import { startLoop, type Loop } from "@/worker/loop";

export function startAlerter(services: Services): Loop {
  return startLoop("alerter", services.log, async () => ((await raiseAlerts(services)) ? 0 : REVIEW_SECONDS * 1000));
}
