import { expect, test } from "vitest";
import {
  EVENTS,
  eventsOf,
  idsOf,
  installationForTest,
  newTenant,
  refusal,
  sampleEvent,
  times,
  useInstallation,
} from "../support/scenario";
import { connectAs, publishingRole, untilFannedOut } from "./application";

const app = await useInstallation();
const role = await publishingRole(app);
const NAMED = { uid: "inv-1", metadata: { order: 1042, by: { name: "Peña" } } };
const TAKEN = { code: "23505", column: "uid", message: expect.stringContaining("'inv-1'") };

test("a uid is taken within its transaction, in the outbox and after the fan-out, for SQL and the API alike", async () => {
  const own = await installationForTest({ worker: false });
  const shop = await connectAs(await publishingRole(own));
  await shop.query("begin");
  await shop.publish("acme", NAMED);
  await expect(shop.publish("acme", NAMED)).rejects.toMatchObject(TAKEN);
  await shop.query("rollback");

  const id = await shop.publish("acme", NAMED);
  async function expectTaken() {
    await expect(shop.publish("acme", { ...NAMED, idempotency_key: "new" })).rejects.toMatchObject(TAKEN);
    expect(refusal(await own.api.send("POST", EVENTS, sampleEvent("acme", NAMED)))).toEqual([409, "event_exists"]);
  }
  await expectTaken();
  own.startWorker();
  await untilFannedOut(own);
  await expectTaken();
  expect(await own.api.all(`${EVENTS}?uid=inv-1`)).toMatchObject([{ id, ...NAMED }]);

  await own.publish("other", NAMED);
  await expect(shop.publish("other", NAMED)).rejects.toMatchObject(TAKEN);
  await own.api.ok("DELETE", "/v1/tenants/other");
  await shop.publish("other", NAMED);
});

test("a repeat under its key is no second use of the uid, and must have the same metadata", async () => {
  const [shop, tenant] = [await connectAs(role), newTenant()];
  const keyed = { ...NAMED, idempotency_key: tenant };
  const id = await shop.publish(tenant, keyed);
  await untilFannedOut(app);
  expect(await shop.publish(tenant, keyed)).toBe(id);
  expect((await app.publish(tenant, NAMED, { "idempotency-key": tenant })).id).toBe(id);
  for (const other of [{ uid: null }, { metadata: { order: 1 } }]) {
    await expect(shop.publish(tenant, { ...keyed, ...other })).rejects.toMatchObject({ column: "idempotency_key" });
  }
  expect(idsOf(await app.api.all(`${EVENTS}?idempotency_key=${tenant}`))).toEqual([id]);
});

test("metadata may be as long as the API allows, whatever spaces jsonb adds", async () => {
  const [shop, tenant] = [await connectAs(role), newTenant()];
  const metadata = { note: " ".repeat(8181) };
  await shop.publish(tenant, { metadata });
  await app.publish(tenant, { metadata });
  await untilFannedOut(app);
  expect(await eventsOf(app, tenant)).toMatchObject([{ metadata }, { metadata }]);
});

test("of ten callers at once with one uid, one publishes", async () => {
  const [shops, tenant] = [await Promise.all(times(10, () => connectAs(role))), newTenant()];
  const outcomes = await Promise.all(shops.map((shop) => shop.publish(tenant, NAMED).catch((error) => error.code)));
  await untilFannedOut(app);
  expect(outcomes.sort()).toEqual([...times(9, () => "23505"), ...idsOf(await eventsOf(app, tenant))]);
});

test.each([
  { taken: { uid: "inv-1" }, key: "other", uid: null, keepsKey: true },
  { taken: { uid: "inv-2" }, key: "k", uid: "inv-1", keepsKey: false },
  { taken: { uid: "inv-1" }, key: "k", uid: null, keepsKey: false },
])(
  "an open transaction's event gives up only the names that the API takes (case %#)",
  async ({ taken, key, uid, keepsKey }) => {
    const [shop, tenant] = [await connectAs(role), newTenant()];
    await shop.query("begin");
    const id = await shop.publish(tenant, { ...NAMED, idempotency_key: "k" });
    const rival = await app.publish(tenant, taken, { "idempotency-key": key });
    await shop.query("commit");
    await untilFannedOut(app);
    expect(await eventsOf(app, tenant)).toMatchObject([
      { id: rival.id, ...taken },
      { id, ...NAMED, uid },
    ]);
    expect(idsOf(await app.api.all(`${EVENTS}?tenant_id=${tenant}&idempotency_key=k`))).toEqual([
      keepsKey ? id : rival.id,
    ]);
  },
);
