import fc from "fast-check";
import { expect, test } from "vitest";
import { sampleTarget } from "@/e2e/support/sample-request";
import type { ClaimedRow } from "@/lib/queue/dispatch/claim";
import type { Lane } from "./lane";
import { Scheduler, type Turn } from "./scheduler";

const TARGET = sampleTarget();
const MIB = 1024 * 1024;
const OUTCOMES = {
  success: { acknowledged: true, timedOut: false },
  error: { acknowledged: false, timedOut: false },
  timeout: { acknowledged: false, timedOut: true },
};

interface Endpoint {
  tenant: number;
  maxConcurrency: number;
  payloadBytes: number;
}

/** A scheduler against a queue in memory that answers a claim as the database does. */
class Simulation {
  readonly scheduler: Scheduler;
  readonly flying: { lane: Lane; endpoint: number; bytes: number }[] = [];
  /** The positions that are due, for each endpoint. */
  readonly due: number[][];
  private position = 0;

  constructor(
    capacity: number,
    private readonly endpoints: Endpoint[],
  ) {
    this.scheduler = new Scheduler(capacity);
    this.due = endpoints.map(() => []);
  }

  publish(endpoint: number, count: number) {
    this.scheduler.wake(String(endpoint), String(this.endpoints[endpoint]!.tenant), this.position + 1);
    for (let n = 0; n < count; n += 1) this.due[endpoint]!.push(++this.position);
  }

  /** Gives the number of turns. */
  claim(limit: number, fails = false): number {
    const turns = this.scheduler.plan(limit);
    expect(turns.reduce((sum, { ask }) => sum + ask.count, 0)).toBeLessThanOrEqual(limit);
    expect(new Set(turns.map(({ lane }) => lane)).size).toBe(turns.length);
    const claimed = { heavyBytes: 0 };
    for (const turn of turns) {
      const rows = fails ? null : this.rowsFor(turn, claimed);
      const requests = rows?.filter((row) => row.verdict === "armed").map((row) => [row]);
      this.scheduler.conclude(turn, rows, requests ?? []);
    }
    return turns.length;
  }

  finish(index: number, outcome: keyof typeof OUTCOMES) {
    for (const { lane, bytes } of this.flying.splice(index, 1))
      this.scheduler.release(lane, [{ payload_bytes: bytes }], OUTCOMES[outcome]);
  }

  private rowsFor({ lane, ask }: Turn, claimed: { heavyBytes: number }): ClaimedRow[] {
    const endpoint = Number(ask.endpoint_id);
    const { maxConcurrency, payloadBytes: bytes } = this.endpoints[endpoint]!;
    const due = this.due[endpoint]!;
    lane.configuration = {
      revision: 1,
      max_concurrency: maxConcurrency,
      url: TARGET.url,
      policy: TARGET.policy,
      target: TARGET,
    };
    const allowed = Math.max(0, Math.min(ask.count, maxConcurrency - ask.in_flight));
    return due
      .filter((position) => position >= ask.cursor)
      .slice(0, allowed)
      .map((queue_position) => {
        const fits = bytes < MIB || (claimed.heavyBytes += bytes) <= ask.byte_allowance;
        if (fits) {
          due.splice(due.indexOf(queue_position), 1);
          this.flying.push({ lane, endpoint, bytes });
        }
        return {
          turn: ask.turn,
          queue_position,
          verdict: fits ? "armed" : "too_heavy",
          payload_bytes: bytes,
        } as ClaimedRow;
      });
  }
}

const lightEndpoints = (tenants: number[]) =>
  tenants.map((tenant) => ({ tenant, maxConcurrency: 64, payloadBytes: 100 }));

test("whatever happens, the limits hold and no work is stranded", () => {
  const endpoint = fc.record({
    tenant: fc.nat(2),
    maxConcurrency: fc.integer({ min: 1, max: 8 }),
    payloadBytes: fc.constantFrom(100, 100, 10 * MIB, 64 * MIB),
  });
  const step = fc.record({
    action: fc.constantFrom(
      "publish",
      "claim",
      "claim",
      "failed claim",
      "success",
      "success",
      "error",
      "timeout",
      "forget",
    ),
    which: fc.nat(),
    count: fc.integer({ min: 1, max: 12 }),
  });
  const world = [fc.integer({ min: 1, max: 30 }), fc.array(endpoint, { minLength: 1, maxLength: 8 })] as const;
  fc.assert(
    fc.property(...world, fc.array(step, { maxLength: 120, size: "max" }), (capacity, endpoints, steps) => {
      const simulation = new Simulation(capacity, endpoints);
      const { scheduler, flying } = simulation;
      for (const { action, which, count } of steps) {
        if (action === "publish") simulation.publish(which % endpoints.length, count);
        else if (action === "claim" || action === "failed claim") simulation.claim(count, action !== "claim");
        else if (action === "forget") scheduler.forgetIdleSince(Infinity);
        else simulation.finish(which % flying.length, action);

        expect(scheduler.slots.inFlight).toBe(flying.length);
        expect(flying.length).toBeLessThanOrEqual(capacity);
        expect(flying.reduce((sum, { bytes }) => sum + (bytes < MIB ? 0 : bytes), 0)).toBeLessThanOrEqual(128 * MIB);
        const loads = endpoints.map((_, index) => flying.filter((request) => request.endpoint === index).length);
        expect(loads.filter((load, index) => load > endpoints[index]!.maxConcurrency)).toEqual([]);
        expect(flying.length - loads.filter(Boolean).length).toBeLessThanOrEqual(Math.ceil(capacity * 0.7));
      }
      for (let round = 0; round < 2000 && simulation.due.flat().length > 0; round += 1) {
        scheduler.unpark();
        simulation.claim(500);
        while (flying.length > 0) simulation.finish(0, "success");
      }
      expect(simulation.due.flat()).toEqual([]);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("tenants take turns, then their endpoints", () => {
  const simulation = new Simulation(1, lightEndpoints([0, 0, 0, 1]));
  for (const endpoint of [0, 1, 2, 3]) simulation.publish(endpoint, 10);
  const order = Array.from({ length: 8 }, () => {
    simulation.claim(500);
    const served = simulation.flying[0]?.endpoint;
    simulation.finish(0, "success");
    return served;
  });
  expect(order).toEqual([0, 3, 1, 3, 2, 3, 0, 3]);
});

test("an endpoint's window starts at 2, grows by one with a success and halves with a failure", () => {
  const simulation = new Simulation(1000, lightEndpoints([0]));
  simulation.publish(0, 1000);
  const windows = (["success", "success", "success", "error"] as const).map((outcome) => {
    simulation.claim(500);
    const window = simulation.flying.length;
    while (simulation.flying.length > 1) simulation.finish(0, "success");
    simulation.finish(0, outcome);
    return window;
  });
  simulation.claim(500);
  expect([...windows, simulation.flying.length]).toEqual([2, 4, 8, 16, 15]);
});

test("any number of endpoints that never answer leave a slot for one that does", () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 4, max: 40 }),
      fc.array(fc.nat(60), { maxLength: 80, size: "max" }),
      (capacity, tenants) => {
        const simulation = new Simulation(capacity, lightEndpoints([0, ...tenants]));
        simulation.publish(0, 1);
        simulation.claim(500);
        simulation.finish(0, "success");
        tenants.forEach((_, index) => simulation.publish(index + 1, 5));
        while (simulation.claim(500) > 0);
        simulation.publish(0, 1);
        simulation.claim(500);
        expect(simulation.due[0]).toEqual([]);
      },
    ),
    { seed: 1 },
  );
});
