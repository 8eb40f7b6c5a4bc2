import { expect } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import type { Installation } from "@/e2e/support/installation";
import { query, times } from "@/e2e/support/scenario";
import type { Progress } from "@/lib/domain/retention/progress";
import { withClient } from "@/lib/platform/database/with-client";
import { ID_TIME_TOLERANCE_MS, idBelow, newId } from "@/lib/platform/ids";
import type { Services } from "@/lib/platform/services";
import { ringWorkers } from "@/lib/queue/dispatch/doorbell";
import { enqueue } from "@/lib/queue/publishing/enqueue";
import { DAY_SECONDS, type Subject } from "./steps";

/** `evt_` and the digits that hold the time. */
const TIME_IN_ID = 14;

export function daysAgo(days: number): Date {
  return new Date(Date.now() - days * DAY_SECONDS * 1000);
}

/** Stores events with the ids and times of some days ago, for an active endpoint. They are due now. */
export async function publishDaysAgo(app: Installation, { endpoint }: Subject, days: number, count = 1) {
  await query(
    app,
    "update chasqui.activation_window set started_at = $2 where endpoint_id = $1",
    endpoint.id,
    daysAgo(999),
  );
  const at = daysAgo(days);
  const events = times(count, () => ({
    id:
      idBelow("evt", new Date(at.getTime() + ID_TIME_TOLERANCE_MS)).slice(0, TIME_IN_ID) +
      newId("evt").slice(TIME_IN_ID),
    tenantId: endpoint.tenant_id,
    type: "invoice.paid",
    channels: [],
    occurredAt: at,
    payload: "{}",
    payloadBytes: 2,
  }));
  const { deliveries } = await enqueue(app.services.db.pool, events, { apiKeyIds: [], idempotencyKeys: [] });
  ringWorkers(app.services);
  return events.map(({ id }): Json => ({ id, deliveries: deliveries.filter(({ event_id }) => event_id === id) }));
}

/** Deactivates the endpoint as of some days ago. */
export async function holdFor(app: Installation, subject: Subject, days: number): Promise<void> {
  await subject.post("deactivate");
  await query(
    app,
    "update chasqui.activation_window set ended_at = $2 where endpoint_id = $1",
    subject.endpoint.id,
    daysAgo(days),
  );
}

/** Does at once what a worker does with pauses, and says how many steps it took. */
export async function walkThrough<Place>(
  app: Installation,
  step: (services: Services, before: Date, from: Place) => Promise<Progress<Place>>,
  before: Date,
  start: Place,
): Promise<number> {
  let steps = 0;
  for (let progress = { reached: start, done: false }; !progress.done; steps++) {
    progress = await step(app.services, before, progress.reached);
  }
  return steps;
}

/** Starts each racer once those before it wait for a lock, with `lock` held until all do. Gives what they came to. */
export function raceBehind(app: Installation, lock: string, ...racers: (() => Promise<unknown>)[]): Promise<Json[]> {
  const waiting = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
  return withClient(app.databaseUrl, async (client) => {
    await client.query(`begin; ${lock}`);
    const started: Promise<unknown>[] = [];
    for (const racer of racers) {
      started.push(racer());
      await expect.poll(() => query(app, waiting), { interval: 10 }).toHaveLength(started.length);
    }
    await client.query("commit");
    return Promise.all(started);
  });
}
