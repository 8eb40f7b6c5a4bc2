import { expect, test } from "vitest";
import { startInstallation } from "../support/installation";
import { EVENTS, eventsOf, idsOf, newTenant, refusal, sampleEvent, times, useInstallation } from "../support/scenario";
import { connectAs, publishingRole, untilFannedOut } from "./application";

const app = await useInstallation();
const role = await publishingRole(app);
const KEY = { idempotency_key: "order-1" };
const HEADER = { "idempotency-key": "order-1" };
const CONFLICT = { code: "23505", column: "idempotency_key", message: expect.stringContaining("other content") };

test("a repeat gets the first id, within its transaction, in the outbox and after the fan-out", async () => {
  const own = await startInstallation({ worker: false });
  try {
    const shop = await connectAs(await publishingRole(own));
    await shop.query("begin");
    const id = await shop.publish("acme", KEY);
    expect(await shop.publish("acme", KEY)).toBe(id);
    await shop.query("commit");
    expect(await shop.publish("acme", KEY)).toBe(id);
    await expect(shop.publish("acme", { ...KEY, payload: "{}" })).rejects.toMatchObject(CONFLICT);

    own.startWorker();
    await untilFannedOut(own);
    expect(await shop.publish("acme", KEY)).toBe(id);
    expect(await shop.publish("other", KEY)).not.toBe(id);
    await untilFannedOut(own);
    expect(idsOf(await eventsOf(own, "acme"))).toEqual([id]);
  } finally {
    await own.close();
  }
});

test.each([{ payload: "[]" }, { type: "b" }, { channels: ["eu"] }, { occurred_at: "2020-01-01T00:00:00Z" }])(
  "the key of a stored event is refused with %o",
  async (other) => {
    const [shop, tenant] = [await connectAs(role), newTenant()];
    await shop.publish(tenant, KEY);
    await untilFannedOut(app);
    await expect(shop.publish(tenant, { ...KEY, ...other })).rejects.toMatchObject(CONFLICT);
  },
);

test("20 callers at once with one key publish one event, and all get its id", async () => {
  const shops = await Promise.all(times(20, () => connectAs(role)));
  for (const tenant of times(10, newTenant)) {
    const ids = await Promise.all(shops.map((shop) => shop.publish(tenant, KEY)));
    await untilFannedOut(app);
    expect([...new Set(ids)]).toEqual(idsOf(await eventsOf(app, tenant)));
  }
});

test("a key that was rolled back is free", async () => {
  const [shop, tenant] = [await connectAs(role), newTenant()];
  await shop.query("begin");
  await shop.publish(tenant, KEY);
  await shop.query("rollback");
  const id = await shop.publish(tenant, { ...KEY, payload: "[]" });
  await untilFannedOut(app);
  expect(idsOf(await eventsOf(app, tenant))).toEqual([id]);
});

test("the API and SQL share their keys", async () => {
  const [shop, first, second] = [await connectAs(role), newTenant(), newTenant()];
  const fields = { channels: ["eu"], occurred_at: "2026-05-01T12:00:00.5Z" };
  const { id } = await app.publish(first, fields, HEADER);
  expect(await shop.publish(first, { ...KEY, ...fields })).toBe(id);

  const fromSql = await shop.publish(second, { ...KEY, ...fields });
  await untilFannedOut(app);
  expect((await app.publish(second, fields, HEADER)).id).toBe(fromSql);
  expect(refusal(await app.api.send("POST", EVENTS, sampleEvent(second), HEADER))).toEqual([
    409,
    "idempotency_conflict",
  ]);
});

test.each([
  { payload: '{"total":10}', events: 1 },
  { payload: '{"total":11}', events: 2 },
])(
  "when the API takes the key of an open transaction, $payload makes $events event(s)",
  async ({ payload, events }) => {
    const [shop, tenant] = [await connectAs(role), newTenant()];
    await shop.query("begin");
    await shop.publish(tenant, { ...KEY, payload });
    await app.publish(tenant, {}, HEADER);
    await shop.query("commit");
    await untilFannedOut(app);
    expect(await eventsOf(app, tenant)).toHaveLength(events);
  },
);

test("a key taken after a repeatable-read caller's snapshot still makes one event", async () => {
  const [slow, quick, tenant] = [await connectAs(role), await connectAs(role), newTenant()];
  await slow.query("begin isolation level repeatable read; select 1");
  const id = await quick.publish(tenant, KEY);
  await untilFannedOut(app);
  await slow.publish(tenant, KEY);
  await slow.query("commit");
  await untilFannedOut(app);
  expect(idsOf(await eventsOf(app, tenant))).toEqual([id]);
});
