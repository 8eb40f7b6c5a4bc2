import { transact } from "@/lib/domain/transact";
import { takeTurn } from "@/lib/platform/database/sql";
import type { Services } from "@/lib/platform/services";
import { installRoutines } from "@/lib/queue/routines/install-routines";

const INTERVAL_MS = 10 * 60_000;

/**
 * Keeps saying that this version needs its routines, so that no other drops them. A process that was frozen or cut off for
 * so long that they were dropped gets them back in the same way.
 */
export function keepRoutines(services: Services): { stop(): void } {
  const timer = setInterval(() => {
    transact(services, async (tx) => {
      await takeTurn(tx, "prepare");
      await installRoutines(tx);
    }).catch((err: unknown) =>
      services.log.warn({ err }, "Cannot renew this version's SQL routines; trying again later"),
    );
  }, INTERVAL_MS);
  return { stop: () => clearInterval(timer) };
}
