import type { Services } from "@/lib/platform/services";
import { ownFailureOf, type OwnFailure } from "@/lib/protocol/own-failure";
import { claim, type ArmedDelivery, type Claim, type ClaimedRow } from "@/lib/queue/dispatch/claim";
import { startLoop, type Loop } from "@/worker/loop";
import { workerMetricsOf, type Load, type WorkerMetrics } from "@/worker/metrics";
import type { Sender } from "@/worker/sender/sender";
import { makeAttempt, type Arming } from "./make-attempt";
import type { Lane, Lesson } from "./lane";
import { OwnFailures } from "./own-failures";
import { Scheduler, type Turn } from "./scheduler";
import { Scout } from "./scout";
import type { HeldLease, Settler } from "./settler";
import { stateShownBy } from "./evidence";
import { targetOf } from "./target";

const CLAIM_SIZE = 500;
/** A crash repeats what was sent but not stored, so claiming waits for the settler. */
const MAX_UNSETTLED = 2000;
/** How often to look for work when no ring comes. */
const POLL_MS = 1000;
const PARKED_RETRY_MS = 250;
/**
 * A claim costs as much as dozens of deliveries. So the next look for work waits a little for each
 * delivery that the last one led to: unnoticeably when traffic is light, and for a full batch when it is heavy.
 */
const GATHER_MS_PER_DELIVERY = 0.25;
const LONGEST_GATHER_MS = 40;

/** Finds due work, claims it and sends it. */
export class Dispatcher {
  private readonly scheduler: Scheduler;
  private readonly scout: Scout;
  private readonly loop: Loop;
  private readonly metrics: WorkerMetrics;
  private readonly ownFailures = new OwnFailures();
  private lookAt = 0;
  private lookedAt = 0;
  private claimedSinceLook = 0;
  private unparkAt = 0;
  private onIdle: (() => void) | null = null;

  constructor(
    private readonly services: Services,
    private readonly sender: Sender,
    private readonly settler: Settler,
  ) {
    this.scheduler = new Scheduler(services.settings.dispatchConcurrency);
    this.scout = new Scout(services.db.pool, this.scheduler);
    this.metrics = workerMetricsOf(services);
    this.metrics.readLoad = (): Load => ({ inFlight: this.inFlight, unsettled: settler.backlog });
    this.loop = startLoop("dispatcher", services.log, () =>
      this.round().catch((error: unknown) => {
        this.scout.startOver();
        this.lookAt = 0;
        throw error;
      }),
    );
  }

  get inFlight(): number {
    return this.scheduler.slots.inFlight;
  }

  /** Why requests cannot leave this worker, while some cannot. */
  get ownFailure(): OwnFailure | null {
    return this.ownFailures.current();
  }

  /** There may be new work in the database. */
  ring(): void {
    this.lookAt = 0;
    this.loop.nudge();
  }

  /** There may be room for work that is already known. */
  nudge(): void {
    this.loop.nudge();
  }

  /** Claims nothing more, and resolves once every request in flight has its result. */
  async drain(): Promise<void> {
    await this.loop.stop();
    if (this.inFlight > 0) await new Promise<void>((resolve) => (this.onIdle = resolve));
  }

  private get nextLookAt(): number {
    const gatherMs = Math.min(this.claimedSinceLook * GATHER_MS_PER_DELIVERY, LONGEST_GATHER_MS);
    return Math.max(this.lookAt, this.lookedAt + gatherMs);
  }

  private async round(): Promise<number> {
    const now = performance.now();
    if (now >= this.nextLookAt) {
      this.lookAt = now + POLL_MS;
      this.lookedAt = now;
      this.claimedSinceLook = 0;
      await this.scout.look();
    }
    if (now >= this.unparkAt) {
      this.unparkAt = now + PARKED_RETRY_MS;
      this.scheduler.unpark();
    }
    const turns = this.settler.backlog < MAX_UNSETTLED ? this.scheduler.plan(CLAIM_SIZE) : [];
    if (turns.length === 0) return this.nextLookAt - performance.now();

    let claimed: Claim;
    try {
      claimed = await claim(
        this.services.db.pool,
        turns.map((turn) => turn.ask),
      );
    } catch (error) {
      for (const turn of turns) this.scheduler.conclude(turn, null);
      throw error;
    }
    this.claimedSinceLook += claimed.rows.length;
    this.start(turns, claimed);
    return 0;
  }

  private start(turns: Turn[], { rows, configurations, pauses, leaseId, armedAt }: Claim): void {
    for (const configuration of configurations) {
      const lane = turns[configuration.turn - 1]?.lane;
      if (!lane) continue;
      const target = targetOf(this.services, lane.endpointId, configuration);
      lane.configuration = { revision: configuration.revision, maxConcurrency: configuration.max_concurrency, target };
    }
    for (const { turn, ms } of pauses) {
      const lane = turns[turn - 1]?.lane;
      if (lane) this.pauseFor(lane, ms);
    }
    const rowsByTurn = turns.map((): ClaimedRow[] => []);
    for (const row of rows) rowsByTurn[row.turn - 1]?.push(row);
    turns.forEach((turn, index) => this.scheduler.conclude(turn, rowsByTurn[index] ?? []));
    if (leaseId === null) return;

    const deliveries = rows.filter((row) => row.verdict === "armed");
    const lease = this.settler.hold(leaseId, deliveries);
    const armed = { epochMs: armedAt, text: new Date(Math.round(armedAt)).toISOString() };
    for (const delivery of deliveries) {
      const lane = turns[delivery.turn - 1]?.lane;
      if (lane) void this.deliver(lane, lease, delivery, armed);
    }
  }

  /** Gives the function that ends the pause. */
  private pause(lane: Lane): () => void {
    this.scheduler.pause(lane);
    return () => {
      this.scheduler.resume(lane);
      this.loop.nudge();
    };
  }

  private pauseFor(lane: Lane, ms: number): void {
    setTimeout(this.pause(lane), ms).unref();
  }

  private noteOwnFailure(lane: Lane, failure: OwnFailure | null): void {
    if (failure === null) return this.ownFailures.clear(lane);
    const pauseMs = this.ownFailures.note(lane, failure);
    if (pauseMs === null) return;
    this.pauseFor(lane, pauseMs);
    this.services.log.error({ failure }, "Requests cannot leave this worker; they wait, and use no attempts");
  }

  private async deliver(lane: Lane, lease: HeldLease, delivery: ArmedDelivery, armed: Arming): Promise<void> {
    let lesson: Lesson = { acknowledged: false, timedOut: false };
    try {
      const { target, revision = 0 } = lane.configuration ?? {};
      if (!target) throw new Error("The endpoint's secrets cannot be read");
      const { outcome, result, retryAt, waitSeconds } = await makeAttempt(this.sender, target, delivery, armed);
      const toldToWait = waitSeconds !== undefined;
      lesson = { acknowledged: outcome.acknowledged, timedOut: outcome.error === "timeout", toldToWait };
      this.noteOwnFailure(lane, ownFailureOf(outcome));
      const state = stateShownBy(outcome, target.policy);
      if (state === "down" || state === "gone") result.down = true;
      const { delivery_id: deliveryId, is_probe: isProbe } = delivery;
      const observation = { endpointId: lane.endpointId, revision, deliveryId, state, isProbe, waitSeconds };
      // Once the wait is stored, it holds every worker's claims back. Until then, this holds back ours.
      this.settler.add({ lease, result, retryAt, observation, onSettled: toldToWait ? this.pause(lane) : undefined });
      this.metrics.countAttempt(delivery, armed.epochMs, outcome);
    } catch (err) {
      this.services.log.error(
        { err, endpointId: lane.endpointId, deliveryId: delivery.delivery_id },
        "Cannot make an attempt",
      );
      this.settler.abandon(lease);
    }
    this.scheduler.release(lane, delivery.payload_bytes, lesson);
    this.loop.nudge();
    if (this.inFlight === 0) this.onIdle?.();
  }
}
