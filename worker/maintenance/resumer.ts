import { transact } from "@/lib/domain/transact";
import type { Services } from "@/lib/platform/services";
import { resumeBatch } from "@/lib/queue/circuits/resume";
import { startLoop, type Loop } from "@/worker/loop";

const IDLE_PAUSE_MS = 60_000;

/** Makes due what waited behind circuits that have closed. Nudge it when there is such a circuit. */
export function startResumer(services: Services, onWork: () => void): Loop {
  return startLoop("resumer", services.log, async () => {
    if (!(await transact(services, resumeBatch))) return IDLE_PAUSE_MS;
    onWork();
    return 0;
  });
}
