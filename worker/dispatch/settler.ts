import { setTimeout } from "node:timers/promises";
import { Batcher } from "@/lib/platform/batcher";
import { isDatabaseUnavailable, isDeadlock } from "@/lib/platform/database/errors";
import type { Services } from "@/lib/platform/services";
import type { ArmedDelivery } from "@/lib/queue/dispatch/claim";
import type { OpenLease } from "@/lib/queue/dispatch/leases";
import { settle, type AttemptResult } from "@/lib/queue/dispatch/settle";
import { summariseEvidence, type Observation } from "./evidence";

const BATCH_SIZE = 500;
const LINGER_MS = 10;
const RETRY_PAUSE_MS = 250;

/** The attempts of one lease whose results are not stored yet, by delivery. */
export interface HeldLease {
  id: number;
  unsettled: Map<string, { number: number; target: number }>;
  abandoned: number;
}

export interface Finished {
  lease: HeldLease;
  result: AttemptResult;
  observation: Observation;
  /** On the clock of `performance.now()`; null when no retry follows. */
  retryAt: number | null;
  /** Called once the result is stored, or given up on. */
  onSettled?: () => void;
}

/** Holds this worker's leases and stores their results in batches. While the database is away, it keeps them. */
export class Settler {
  /** Results that are waiting to be stored. */
  backlog = 0;
  private readonly leases = new Set<HeldLease>();
  private readonly batcher = new Batcher<Finished>({
    capacity: BATCH_SIZE,
    lingerMs: LINGER_MS,
    run: (batch): Promise<void> => this.store(batch),
  });
  private giveUpAt = Infinity;

  constructor(
    private readonly services: Services,
    private readonly onStored: (nextRetryInMs: number) => void,
  ) {}

  hold(id: number, deliveries: ArmedDelivery[]): HeldLease {
    const lease: HeldLease = { id, unsettled: new Map(), abandoned: 0 };
    for (const { delivery_id, number, turn } of deliveries) lease.unsettled.set(delivery_id, { number, target: turn });
    this.leases.add(lease);
    return lease;
  }

  add(finished: Finished): void {
    this.backlog += 1;
    this.batcher.add(finished);
  }

  /** Leaves one attempt without a result. Once the rest are stored its lease expires, and it is recorded as `sent`. */
  abandon(lease: HeldLease): void {
    lease.abandoned += 1;
    this.letGoIfDone(lease);
  }

  openLeases(): OpenLease[] {
    return Array.from(this.leases, ({ id, unsettled }) => ({
      id,
      delivery_ids: [...unsettled.keys()],
      numbers: Array.from(unsettled.values(), (attempt) => attempt.number),
      targets: Array.from(unsettled.values(), (attempt) => attempt.target),
    }));
  }

  async drain(patienceMs: number): Promise<void> {
    this.giveUpAt = performance.now() + patienceMs;
    await this.batcher.drained();
  }

  private async store(batch: Finished[]): Promise<void> {
    try {
      await this.storeOnceAvailable(batch);
    } catch (err) {
      if (batch.length > 1 && !isDatabaseUnavailable(err)) {
        for (const finished of batch) await this.store([finished]);
        return;
      }
      this.services.log.error({ err, results: batch.length }, "Cannot store results; their attempts will be repeated");
      for (const { lease } of batch) this.abandon(lease);
    }
    this.backlog -= batch.length;
    for (const { onSettled } of batch) onSettled?.();
    this.onStored(Math.min(...batch.map(({ retryAt }) => retryAt ?? Infinity)) - performance.now());
  }

  private async storeOnceAvailable(batch: Finished[]): Promise<void> {
    const counts = new Map<HeldLease, number>();
    for (const { lease } of batch) counts.set(lease, (counts.get(lease) ?? 0) + 1);
    const completed = [...counts].filter(([lease, count]) => count === lease.unsettled.size).map(([lease]) => lease);
    const evidence = summariseEvidence(batch.map(({ observation }) => observation));

    for (;;) {
      const now = performance.now();
      for (const { result, retryAt } of batch) if (retryAt !== null) result.retry_in_ms = retryAt - now;
      try {
        await settle(
          this.services.db.pool,
          batch.map(({ result }) => result),
          completed.map((lease) => lease.id),
          evidence,
        );
        break;
      } catch (error) {
        if (now > this.giveUpAt || !(isDatabaseUnavailable(error) || isDeadlock(error))) throw error;
        if (!isDeadlock(error)) {
          this.services.log.warn({ err: error, results: this.backlog }, "Keeping results until the database answers");
        }
        await setTimeout(RETRY_PAUSE_MS);
      }
    }
    for (const { lease, result } of batch) lease.unsettled.delete(result.delivery_id);
    for (const lease of counts.keys()) this.letGoIfDone(lease);
  }

  private letGoIfDone(lease: HeldLease): void {
    if (lease.unsettled.size === lease.abandoned) this.leases.delete(lease);
  }
}
