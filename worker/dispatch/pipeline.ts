// The way of a request: claim, prepare, send, settle. A request carries one or more deliveries to one endpoint. It takes
// one slot and one place in the endpoint's window, and its outcome is an attempt of every delivery that it carries.
import { clock } from "@/lib/platform/clock";
import type { Services } from "@/lib/platform/services";
import type { Outcome } from "@/lib/protocol/outcome";
import { ownFailureOf, unpreparedOutcome } from "@/lib/protocol/own-failure";
import type { OutgoingRequest } from "@/lib/protocol/request";
import { askedWaitSeconds } from "@/lib/protocol/retry-after";
import { claim, type Claim, type ClaimedRow } from "@/lib/queue/dispatch/claim";
import { workerMetricsOf, type WorkerMetrics } from "@/worker/metrics";
import type { Sender } from "@/worker/sender/sender";
import { stateShownBy } from "./evidence";
import type { Lane, LaneConfiguration, Lesson } from "./lane";
import { OwnFailures } from "./own-failures";
import { pack, prepare, targetOf, type Cargo, type Prepared } from "./prepare";
import { resultOf } from "./results";
import type { Scheduler, Turn } from "./scheduler";
import type { HeldLease, Settler } from "./settler";

interface ClaimedRequest {
  lane: Lane;
  lease: HeldLease;
  deliveries: Cargo;
}

export class Pipeline {
  readonly ownFailures = new OwnFailures();
  private readonly metrics: WorkerMetrics;

  constructor(
    private readonly services: Services,
    private readonly scheduler: Scheduler,
    private readonly sender: Sender,
    private readonly settler: Settler,
    /** A request has ended or a rest has, so there may be room for another claim. */
    private readonly onRoom: () => void,
  ) {
    this.metrics = workerMetricsOf(services);
  }

  /** Claims for these turns and starts their requests, without waiting for them. Says how many deliveries it found. */
  async run(turns: Turn[]): Promise<number> {
    const { rows, leaseId, armedAt } = await this.claim(turns);
    const lease = leaseId === null ? null : this.settler.hold(leaseId, armedAt, rows);
    const rowsByTurn = turns.map((): ClaimedRow[] => []);
    for (const row of rows) rowsByTurn[row.turn - 1]?.push(row);
    for (const [index, turn] of turns.entries()) {
      const ownRows = rowsByTurn[index] ?? [];
      const cargoes = pack(ownRows.filter((row) => row.verdict === "armed"));
      this.scheduler.conclude(turn, ownRows, cargoes);
      if (lease) for (const deliveries of cargoes) void this.carry({ lane: turn.lane, lease, deliveries });
    }
    return rows.length;
  }

  /** Takes due deliveries from the queue, and tells the lanes what came with them. */
  private async claim(turns: Turn[]): Promise<Claim> {
    const asks = turns.map((turn) => turn.ask);
    const { db, settings } = this.services;
    const claimed = await claim(db.reserved, asks, settings.timing.leaseMs).catch((error: unknown) => {
      for (const turn of turns) this.scheduler.conclude(turn, null, []);
      throw error;
    });
    for (const configuration of claimed.configurations) {
      const lane = turns[configuration.turn - 1]?.lane;
      if (!lane) continue;
      lane.configuration = { ...configuration, target: targetOf(this.services, lane.endpointId, configuration) };
    }
    for (const { turn, ms } of claimed.rests) {
      const lane = turns[turn - 1]?.lane;
      if (lane) this.restFor(lane, ms);
    }
    return claimed;
  }

  /** Prepares, sends and settles one request, and frees its slot. One that is not prepared is settled all the same. */
  private async carry(claimed: ClaimedRequest): Promise<void> {
    const { lane, lease, deliveries } = claimed;
    // A later claim may bring the lane another configuration. This request keeps the one that it was claimed with.
    const { configuration, endpointId } = lane;
    let lesson: Lesson = { acknowledged: false, timedOut: false };
    try {
      if (!configuration) throw new Error("A claim came without its endpoint's configuration");
      let prepared: Prepared;
      try {
        prepared = await prepare(configuration.target, deliveries);
      } catch (err) {
        this.services.log.error({ err, endpointId, deliveryId: deliveries[0].delivery_id }, "Cannot prepare a request");
        prepared = { request: null, outcome: unpreparedOutcome("preparation_failed") };
      }
      // The request has its own copy, and these would otherwise live as long as the slowest of their claim.
      for (const delivery of deliveries) delivery.payload = "";
      const outcome = prepared.request ? await this.sender.send(prepared.target, prepared.request) : prepared.outcome;
      lesson = this.settle(claimed, configuration, prepared.request, outcome);
    } catch (err) {
      this.services.log.error({ err, endpointId, deliveryId: deliveries[0].delivery_id }, "Cannot make an attempt");
      this.settler.abandon(lease, deliveries.length);
    }
    this.scheduler.release(lane, deliveries, lesson);
    this.onRoom();
  }

  /** Hands the settler a result for each delivery, to be stored in one commit. `request` is null if none was made. */
  private settle(
    { lane, lease, deliveries }: ClaimedRequest,
    { revision, url, policy }: LaneConfiguration,
    request: OutgoingRequest | null,
    outcome: Outcome,
  ): Lesson {
    const state = stateShownBy(outcome, policy);
    const waitSeconds = policy.adaptive && !outcome.acknowledged ? askedWaitSeconds(outcome, clock.now()) : undefined;
    const toldToWait = waitSeconds !== undefined;
    const ended = { url, policy, startedAt: lease.armedAtText, request, outcome, state, waitSeconds };
    const results = deliveries.map((delivery) => resultOf(delivery, ended));
    const { delivery_id: deliveryId, is_probe: isProbe } = deliveries[0];
    const observation = { endpointId: lane.endpointId, revision, deliveryId, state, isProbe, waitSeconds };
    this.noteOwnFailure(lane, outcome);
    // Once the wait is stored, it holds every worker's claims back. Until then, this holds back ours.
    this.settler.add({ lease, results, observation, onSettled: toldToWait ? this.rest(lane) : undefined });
    for (const delivery of deliveries) this.metrics.countAttempt(delivery, lease.armedAt, outcome);
    return { acknowledged: outcome.acknowledged, timedOut: outcome.error === "timeout", toldToWait };
  }

  /** A failure of ours makes its deliveries due again at once, so only this rest keeps them from going round and round. */
  private noteOwnFailure(lane: Lane, outcome: Outcome): void {
    const failure = ownFailureOf(outcome);
    if (failure === null) return this.ownFailures.clear(lane);
    const restMs = this.ownFailures.note(lane, failure);
    if (restMs === null) return;
    this.restFor(lane, restMs);
    this.services.log.error({ failure }, "Requests cannot leave this worker; they wait, and use no attempts");
  }

  /** Gives the function that ends the rest. */
  private rest(lane: Lane): () => void {
    this.scheduler.rest(lane);
    return () => {
      this.scheduler.endRest(lane);
      this.onRoom();
    };
  }

  private restFor(lane: Lane, ms: number): void {
    setTimeout(this.rest(lane), ms).unref();
  }
}
