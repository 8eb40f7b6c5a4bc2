import { afterEach, beforeEach, expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import { startInstallation, type Installation } from "@/e2e/support/installation";
import {
  BATCH,
  deliveryOnce,
  eventIdsAt,
  EVENTS,
  eventsOf,
  holdingReceiver,
  idsOf,
  newTenant,
  NOT_FOUND,
  query,
  refusal,
  sampleEvent,
  times,
} from "@/e2e/support/scenario";
import { deleteOldEvents } from "@/lib/domain/retention/delete-events";
import { deleteOldIdempotencyKeys } from "@/lib/domain/retention/delete-idempotency-keys";
import { deleteOldReplays } from "@/lib/domain/retention/delete-replays";
import { withClient } from "@/lib/platform/database/with-client";
import { startWalk } from "@/worker/maintenance/walk";
import { daysAgo, publishDaysAgo, raceBehind, walkThrough } from "./past";
import { newIdempotencyKey } from "@/e2e/support/furnished-tenant";
import { auditOf, HOURLY, newSubject, ONE_ATTEMPT } from "./steps";

// Retention reaches every tenant, so each test has an installation of its own.
let app: Installation;
beforeEach(async () => void (app = await startInstallation({ worker: false })));
afterEach(() => app.close());

/** As a cut-off, it makes everything old. */
const TOMORROW = daysAgo(-1);

const deleteEvents = (before = TOMORROW) => walkThrough(app, deleteOldEvents, before, "");
const deleteKeys = (before = TOMORROW) => walkThrough(app, deleteOldIdempotencyKeys, before, 0);
const deleteReplays = (before = TOMORROW) => walkThrough(app, deleteOldReplays, before, "");

async function rowsIn(...tables: string[]): Promise<number[]> {
  const counts = tables.map((table) => `(select count(*)::int from chasqui.${table})`);
  return (await query(app, `select array[${counts.join(", ")}] as counts`))[0].counts;
}
const history = () => rowsIn("event", "delivery", "attempt");

async function deliveredEvent() {
  app.startWorker();
  const subject = await newSubject(app, 200, ONE_ATTEMPT);
  const event = await subject.attempt();
  await app.stopWorkers();
  return { subject, event };
}

test("only a worker with the setting deletes, and only what is older, with its deliveries and attempts", async () => {
  const subject = await newSubject(app);
  const [old] = await publishDaysAgo(app, subject, 7.01);
  const [young] = await publishDaysAgo(app, subject, 6.99);
  const late = await subject.publish({ occurred_at: daysAgo(100) });
  await app.publish(subject.endpoint.tenant_id, { occurred_at: daysAgo(1000) });
  app.startWorker();
  await subject.drained();
  await app.stopWorkers();
  expect(await history()).toEqual([4, 4, 3]);

  app.startWorker({ CHASQUI_RETENTION_DAYS: "7" });
  await expect.poll(history).toEqual([3, 3, 2]);
  expect(idsOf(await eventsOf(app, subject.endpoint.tenant_id))).toEqual(expect.arrayContaining([young.id, late.id]));
  const paths = ["", "/attempts", "/payload"].map((path) => `${EVENTS}/${old.id}${path}`);
  for (const path of [...paths, `/v1/deliveries/${old.deliveries[0].id}`]) {
    expect(refusal(await app.api.send("GET", path))).toEqual(NOT_FOUND);
  }
  expect(refusal(await subject.replay(old))).toEqual(NOT_FOUND);
  expect(await auditOf(app, subject.endpoint.id, "endpoint.created")).toHaveLength(1);
});

test("several workers clear a history of many steps between them", async () => {
  const subject = await newSubject(app);
  await publishDaysAgo(app, subject, 1000, 4000);
  await subject.publish();
  times(3, () => app.startWorker({ CHASQUI_RETENTION_DAYS: "1" }));
  await expect.poll(history).toEqual([1, 1, 1]);
  expect(app.logs.filter((line) => line.includes("Failing"))).toEqual([]);
});

test("an event is spared whole while any delivery is retrying, held, behind a circuit or a fresh replay", async () => {
  app.startWorker();
  const healthy = await newSubject(app);
  const { tenant_id } = healthy.endpoint;
  const retrying = await newSubject(app, 500, HOURLY, { tenant_id, event_types: ["retrying"] });
  const held = await newSubject(app, 500, HOURLY, { tenant_id, event_types: ["held"] });
  const gone = await newSubject(app, 410, HOURLY, { tenant_id, event_types: ["behind"] });
  const spared = [];
  for (const type of ["retrying", "held", "behind", "replayed"]) spared.push(await healthy.attempt({ type }));
  await healthy.attempt({ type: "finished" });
  await held.post("deactivate");
  await app.stopWorkers();
  await healthy.replay(spared[3]);

  await deleteEvents();
  expect(idsOf(await eventsOf(app, tenant_id)).reverse()).toEqual(idsOf(spared));
  expect((await history()).slice(0, 2)).toEqual([4, 8]);

  for (const { path } of [retrying, held, gone]) await app.api.ok("DELETE", path);
  app.startWorker();
  await healthy.drained();
  await deleteEvents();
  expect(await history()).toEqual([0, 0, 0]);
});

test("a cancelled delivery whose attempt is in flight is spared until its result", async () => {
  app.startWorker();
  const receiver = await holdingReceiver(app);
  const event = await (await newSubject(app, receiver)).publish();
  await receiver.waitForRequests(1);
  await app.api.ok("POST", `/v1/deliveries/${event.deliveries[0].id}/cancel`);
  await deleteEvents();
  receiver.release();
  await deliveryOnce(app, event, { status: "delivered" });
  await deleteEvents();
  expect(await history()).toEqual([0, 0, 0]);
});

test("a walk gets past spared events, carries on from there, and later starts over", async () => {
  const waiting = await newSubject(app);
  await publishDaysAgo(app, waiting, 20, 3500);
  await publishDaysAgo(app, await newSubject(app), 1000);
  const places: string[] = [];
  const walk = (carryOnMs: number) =>
    startWalk(app.services, {
      name: "test",
      ageDays: 7,
      start: "",
      step: (services, before, from) => (places.push(from), deleteOldEvents(services, before, from)),
      timeShare: 1,
      restMs: 10,
      carryOnMs,
    });

  const patient = walk(3_600_000);
  await expect.poll(history).toEqual([3500, 3500, 0]);
  const skipping = await newSubject(app, 200, undefined, { active: false });
  await publishDaysAgo(app, skipping, 10);
  await expect.poll(history).toEqual([3500, 3500, 0]);
  await patient.stop();
  expect(places.filter((place) => place === "")).toHaveLength(1);

  const eager = walk(50);
  await expect.poll(() => places.filter((place) => place === "").length).toBeGreaterThan(2);
  await app.api.ok("DELETE", waiting.path);
  await expect.poll(history).toEqual([0, 0, 0]);
  await eager.stop();
});

test("large payloads make for shorter steps", async () => {
  const tenant = newTenant();
  for (let count = 0; count < 4; count++) await app.publish(tenant, { payload: ["x".repeat(4_000_000)] });
  expect(await deleteOldEvents(app.services, TOMORROW, "")).toMatchObject({ done: false });
  expect(await history()).toEqual([1, 0, 0]);
});

test("a replay that holds its event first keeps it, and is sent", async () => {
  const { subject, event } = await deliveredEvent();
  const { replayed } = await withClient(app.databaseUrl, async (client) => {
    await client.query("begin; lock chasqui.audit_entry in share mode");
    const replayed = subject.replay(event);
    await expect
      .poll(() => query(app, "select from pg_locks where relation = 'chasqui.audit_entry'::regclass and not granted"))
      .toHaveLength(1);
    await deleteEvents();
    return { replayed };
  });
  expect((await replayed).status).toBe(202);
  app.startWorker();
  await subject.drained();
  expect(eventIdsAt(subject.receiver)).toEqual([event.id, event.id]);
});

test("a replay that commits after retention chose its event keeps it", async () => {
  const { subject, event } = await deliveredEvent();
  await withClient(app.databaseUrl, async (client) => {
    await client.query(`select pg_advisory_lock(hashtextextended('["chasqui","retention"]', 0))`);
    const deleting = deleteEvents();
    await expect
      .poll(() =>
        query(app, "select from pg_stat_activity where datname = current_database() and wait_event = 'advisory'"),
      )
      .toHaveLength(1);
    expect((await subject.replay(event)).status).toBe(202);
    await client.query("select pg_advisory_unlock_all()");
    await deleting;
  });
  expect(await history()).toEqual([1, 2, 1]);
});

test("a replay, single or bulk, that comes while its event is being deleted queues nothing", async () => {
  const subject = await newSubject(app, 500, ONE_ATTEMPT);
  const other = await newSubject(app, 500, ONE_ATTEMPT, { tenant_id: subject.endpoint.tenant_id });
  app.startWorker();
  const event = await subject.attempt();
  const range = { since: daysAgo(1), reason: "Outage" };
  let bulk: Json;
  const [, single] = await raceBehind(
    app,
    "select from chasqui.attempt for update",
    deleteEvents,
    () => subject.replay(event),
    async () => (bulk = await other.post("replays", range, newIdempotencyKey())),
  );
  expect(single.status).toBeOneOf([404, 410]);
  await expect
    .poll(() => app.api.ok("GET", `/v1/bulk-replays/${bulk.id}`))
    .toMatchObject({ status: "done", total: 1, replayed: 0 });
  expect(await rowsIn("event", "delivery", "attempt", "ready")).toEqual([0, 0, 0, 0]);
});

test("a publish key whose event is gone is a new key, once, whatever it comes with", async () => {
  const tenant = newTenant();
  const key = newIdempotencyKey();
  const first = await app.publish(tenant, {}, key);
  await deleteEvents();
  const again = await Promise.all(times(10, () => app.publish(tenant, { type: "other" }, key)));
  expect(again).toEqual(times(10, () => again[0]));
  expect(again[0].id).not.toBe(first.id);
  expect(idsOf(await eventsOf(app, tenant))).toEqual([again[0].id]);
});

test("a repeated batch that has lost some of its events is refused, and its items' own keys each hold", async () => {
  const { tenant_id } = (await newSubject(app, 200, undefined, { event_types: ["waits"] })).endpoint;
  const events = ["ends", "waits"].map((type) => sampleEvent(tenant_id, { type, idempotency_key: type }));
  const key = newIdempotencyKey();
  const { data } = await app.api.ok("POST", BATCH, { events }, key);
  await deleteEvents();

  const [repeat, bystander] = await Promise.all([
    app.api.send("POST", BATCH, { events }, key),
    app.api.send("POST", BATCH, { events }),
  ]);
  expect(refusal(repeat)).toEqual([410, "payload_erased"]);
  expect(bystander.body.data).toEqual([expect.objectContaining({ type: "ends" }), data[1]]);
  expect(await rowsIn("event")).toEqual([2]);
});

test("old keys go, but not young ones or those of a spared event", async () => {
  const subject = await newSubject(app);
  const key = newIdempotencyKey();
  const spared = await app.publish(subject.endpoint.tenant_id, {}, key);
  await app.api.ok("POST", "/v1/event-types", { name: "a" }, newIdempotencyKey());
  for (const tenant of times(4, newTenant)) {
    await app.api.ok("POST", BATCH, { events: times(1000, (n) => sampleEvent(tenant, { idempotency_key: `${n}` })) });
  }
  await deleteEvents();
  await deleteKeys(daysAgo(1));
  expect(await rowsIn("idempotency_key")).toEqual([4002]);
  expect(await deleteKeys()).toBeGreaterThan(1);
  expect(await rowsIn("idempotency_key")).toEqual([1]);
  expect(await app.publish(subject.endpoint.tenant_id, {}, key)).toEqual(spared);
});

test("the record of a replay stays while it runs or a delivery shows it", async () => {
  app.startWorker();
  const subject = await newSubject(app, 500, ONE_ATTEMPT);
  const bulkReplay = () => subject.post("replays", { since: daysAgo(1), reason: "Outage" }, newIdempotencyKey());
  await subject.replay(await subject.attempt());
  await subject.drained();
  const done = await bulkReplay();
  await expect.poll(() => app.api.ok("GET", `/v1/bulk-replays/${done.id}`)).toMatchObject({ status: "done" });
  await subject.drained();
  await app.stopWorkers();
  const running = await bulkReplay();

  await deleteReplays();
  expect(await rowsIn("replay", "bulk_replay")).toEqual([1, 2]);
  await deleteEvents();
  await deleteReplays(daysAgo(1));
  expect(await rowsIn("replay", "bulk_replay")).toEqual([1, 2]);
  await deleteReplays();
  expect(await rowsIn("replay", "bulk_replay")).toEqual([0, 1]);
  expect(idsOf(await app.api.all(`${subject.path}/replays`))).toEqual([running.id]);
});
