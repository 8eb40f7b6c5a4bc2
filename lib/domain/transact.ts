import { Problem } from "@/lib/contracts/common/problems";
import type { Transaction } from "@/lib/platform/database/connect";
import { isDeadlock } from "@/lib/platform/database/errors";
import type { Services } from "@/lib/platform/services";
import { holdsSecretKey } from "./installation/secret-key";

const MAX_TRIES = 3;

/** The transaction of a domain verb. `work` may run again after a deadlock, so it must do nothing outside it. */
export async function transact<Result>(
  services: Services,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await services.db.prisma.$transaction(async (tx) => {
        // A process that outlived a rekey would seal what nobody can open.
        if (!(await holdsSecretKey(tx, services.cipher))) throw new Problem("secret_key_changed");
        return work(tx);
      });
    } catch (error) {
      if (tries === MAX_TRIES || !isDeadlock(error)) throw error;
    }
  }
}

/**
 * `transact` for one batch of many. The keys of the history and the queue have no statistics, so the planner would read a
 * whole table to find a batch.
 */
export function transactBatch<Result>(services: Services, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return transact(services, async (tx) => {
    await tx.$executeRaw`
      select set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
        set_config('jit', 'off', true)`;
    return work(tx);
  });
}
