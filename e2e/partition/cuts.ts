import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import type pg from "pg";
import type { ChasquiProcess } from "../support/processes";
import { until } from "../support/until";
import type { Machine } from "./network";
import type { Arrival, Traffic } from "./traffic";
import { RESUME_WITHIN_MS } from "../faults/resumption";

export interface Rig {
  database: pg.Client;
  traffic: Traffic;
  victim: Machine;
  survivor: ChasquiProcess;
}

export type Cut = (rig: Rig) => Promise<void>;

function cutOff({ traffic, victim }: Rig): void {
  victim.cut();
  traffic.refused = victim.addresses.receiver;
}

export const CUTS: Record<string, Cut> = {
  "with requests in flight": async (rig) => {
    const { traffic, victim } = rig;
    const inFlight = (): number =>
      traffic.arrivals.filter(({ from, status }) => from === victim.addresses.receiver && status === null).length;
    await until("requests in flight", () => inFlight() >= 10);
    cutOff(rig);
  },

  // The answer does not fit in the socket's buffer, so the server is left with the claim's rows locked and uncommitted.
  "in the middle of a large claim": async (rig) => {
    const { database, traffic, victim, survivor } = rig;
    const blockedClaim = `select from pg_stat_activity
                          where client_addr = $1 and wait_event_type = 'Lock' and query like '%chasqui.claim%'`;
    process.kill(survivor.pid, "SIGSTOP");
    await database.query("begin; lock chasqui.lease in exclusive mode");
    await until("a claim", async () => {
      await database.query("select pg_stat_clear_snapshot()");
      return (await database.query(blockedClaim, [victim.addresses.database])).rowCount === 1;
    });
    await traffic.publish(8, { document: "x".repeat(1_000_000) });
    cutOff(rig);
    await database.query("commit");
    process.kill(survivor.pid, "SIGCONT");
  },
};

/** Everything that is stored of these events' deliveries. */
async function historyOf(database: pg.Client, eventIds: string[]): Promise<unknown[]> {
  const { rows } = await database.query(
    `select to_json(d) as delivery, to_json(a) as attempt
     from chasqui.delivery d join chasqui.attempt a on a.delivery_id = d.id
     where d.event_id = any($1) order by d.id, a.number`,
    [eventIds],
  );
  return rows;
}

function inSeconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

/** Cuts one worker off for a time, checks what follows, and describes it. */
export async function runCut(rig: Rig, cut: Cut, seconds: number): Promise<string> {
  const { database, traffic, victim } = rig;
  const refusals = (): Arrival[] => traffic.arrivals.filter(({ status }) => status === 500);
  const refusedBefore = refusals().length;
  await cut(rig);
  const cutAt = Date.now();
  const published = new Set(traffic.accepted);
  await setTimeout(seconds * 1000);

  const received = traffic.arrivals.filter(({ eventId, status }) => status === 200 && published.has(eventId));
  const missing = published.size - new Set(received.map(({ eventId }) => eventId)).size;
  assert.equal(missing, 0, `${missing} events from before the cut were still not delivered after ${seconds} s.`);
  const takenUpMs = received.at(-1)!.at - cutAt;
  assert.ok(takenUpMs <= RESUME_WITHIN_MS, `The other worker took ${inSeconds(takenUpMs)} to take up the claims.`);

  const contested = refusals()
    .slice(refusedBefore)
    .map(({ eventId }) => eventId);
  const history = await historyOf(database, contested);
  traffic.refused = null;
  victim.reconnect();
  const reconnectedAt = Date.now();
  const sentAgain = (): Arrival | undefined =>
    traffic.arrivals.find(({ from, at }) => from === victim.addresses.receiver && at > reconnectedAt);
  await until("the worker to send again", () => sentAgain() !== undefined);

  // A worker stores its results in order, so the late ones have been offered once a new one is there.
  const { eventId, at } = sentAgain()!;
  await until("the worker to store a result", async () => {
    const found = await database.query("select from chasqui.delivery where event_id = $1 and status = 'delivered'", [
      eventId,
    ]);
    return found.rowCount === 1;
  });
  assert.deepEqual(await historyOf(database, contested), history, "The worker's late results changed the history.");
  return (
    `taken up in ${inSeconds(takenUpMs)}; sending again ${inSeconds(at - reconnectedAt)} after the reconnection; ` +
    `its ${contested.length} late results changed nothing`
  );
}
