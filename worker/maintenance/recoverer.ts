import { advanceRecovery } from "@/lib/domain/endpoints/recover";
import type { Services } from "@/lib/platform/services";
import { startLoop, type Loop } from "@/worker/loop";

const IDLE_PAUSE_MS = 60_000;

/** Releases what waited behind circuits that have closed. Nudge it when there is such a circuit. */
export function startRecoverer(services: Services, onWork: () => void): Loop {
  return startLoop("recoverer", services.log, async () => {
    if (!(await advanceRecovery(services))) return IDLE_PAUSE_MS;
    onWork();
    return 0;
  });
}
