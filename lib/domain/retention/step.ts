import { transact } from "@/lib/domain/transact";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Services } from "@/lib/platform/services";

/** Where one small step of a walk through a table got to. The next starts from there. */
export interface Progress<Place> {
  reached: Place;
  /** There is nothing further, for now. */
  done: boolean;
}

/**
 * The transaction of one step. The keys of the history and the queue have no statistics, so the planner would read a
 * whole table to find a batch.
 */
export function transactStep<Result>(services: Services, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return transact(services, async (tx) => {
    await tx.$executeRaw`
      select set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
        set_config('jit', 'off', true)`;
    return work(tx);
  });
}
