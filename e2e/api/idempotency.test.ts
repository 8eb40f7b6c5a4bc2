import { describe, expect, test } from "vitest";
import {
  BATCH,
  ENDPOINTS,
  EVENTS,
  eventsOf,
  idsOf,
  installationForTest,
  invalid,
  newKey,
  newTenant,
  NOT_FOUND,
  POLICIES,
  refusal,
  sampleEvent,
  times,
  untilDelivered,
  useInstallation,
} from "@/e2e/support/scenario";

const app = await useInstallation();
const receiver = await app.receiver();
const KEY = { "idempotency-key": "order-1" };
const CONFLICT = [409, "idempotency_conflict"];

describe("a publish", () => {
  test("made 20 times in parallel, through two web servers, is one event with 20 equal answers", async () => {
    const second = await installationForTest({ env: { DATABASE_URL: app.databaseUrl }, worker: false });
    const own = await app.receiver();
    const { tenant_id } = await app.endpoint(own.url);
    const answers = await Promise.all(
      times(20, (n) => (n % 2 ? app : second).api.send("POST", EVENTS, sampleEvent(tenant_id), KEY)),
    );
    expect(answers.map(({ status, text }) => [status, text])).toEqual(times(20, () => [202, answers[0]?.text]));
    await untilDelivered(app, tenant_id, 1);
    expect(await eventsOf(app, tenant_id)).toHaveLength(1);
    expect(own.requests).toHaveLength(1);
  });

  test("repeated after its delivery and a new endpoint gets the first answer", async () => {
    const { tenant_id } = await app.endpoint(receiver.url);
    await app.endpoint(receiver.url, { tenant_id, active: false });
    const first = await app.publish(tenant_id, {}, KEY);
    await untilDelivered(app, tenant_id, 1);
    await app.endpoint(receiver.url, { tenant_id });
    const reordered = `{ "payload": {"total":10}, "type": "invoice.paid", "tenant_id": "${tenant_id}" }`;
    expect(await app.api.ok("POST", EVENTS, reordered, KEY)).toEqual(first);
  });

  test.each([
    { type: "other" },
    { payload: { total: 11 } },
    { channels: ["eu"] },
    { occurred_at: "2020-01-01T00:00:00Z" },
  ])("with the same key and %j is a conflict", async (change) => {
    const tenant = newTenant();
    await app.publish(tenant, {}, KEY);
    expect(refusal(await app.api.send("POST", EVENTS, sampleEvent(tenant, change), KEY))).toEqual(CONFLICT);
    expect(await eventsOf(app, tenant)).toHaveLength(1);
  });

  test("racing with other content under one key has one winner", async () => {
    const tenant = newTenant();
    const answers = await Promise.all(
      times(10, (n) => app.api.send("POST", EVENTS, sampleEvent(tenant, { payload: { n } }), KEY)),
    );
    expect(answers.map((answer) => answer.status).sort()).toEqual([202, ...times(9, () => 409)]);
  });

  test("that was refused leaves its key free", async () => {
    const tenant = newTenant();
    expect(refusal(await app.api.send("POST", EVENTS, sampleEvent(tenant, { type: "" }), KEY))).toEqual(
      invalid("type"),
    );
    expect((await app.api.send("POST", EVENTS, sampleEvent(tenant), KEY)).status).toBe(202);
  });

  test("is authorised before its key is looked up", async () => {
    const tenant = newTenant();
    await app.publish(tenant, {}, KEY);
    const stranger = await newKey(app, "publish", newTenant());
    expect(refusal(await stranger.send("POST", EVENTS, sampleEvent(tenant), KEY))).toEqual(NOT_FOUND);
  });
});

test("keys are per tenant and per operation", async () => {
  const tenant_id = newTenant();
  const made = [
    await app.publish(tenant_id, {}, KEY),
    await app.publish(newTenant(), {}, KEY),
    (await app.api.ok("POST", BATCH, { events: [sampleEvent(tenant_id)] }, KEY)).data[0],
    await app.api.ok("POST", ENDPOINTS, { tenant_id, url: receiver.url }, KEY),
  ];
  expect(new Set(idsOf(made)).size).toBe(4);
});

describe("in a batch", () => {
  test("an item's key finds an earlier publish, or an earlier item", async () => {
    const tenant = newTenant();
    const first = await app.publish(tenant, {}, KEY);
    const events = ["order-1", "order-2", "order-2", null].map((key) => sampleEvent(tenant, { idempotency_key: key }));
    const { data } = await app.api.ok("POST", BATCH, { events });
    expect(data[0]).toEqual(first);
    expect(data[2]).toEqual(data[1]);
    expect(await eventsOf(app, tenant)).toHaveLength(3);
  });

  test("a key with an accent is the same key as in the header", async () => {
    const tenant = newTenant();
    const asUtf8Bytes = Buffer.from("año-1").toString("latin1");
    const first = await app.publish(tenant, {}, { "idempotency-key": asUtf8Bytes });
    const { data } = await app.api.ok("POST", BATCH, { events: [sampleEvent(tenant, { idempotency_key: "año-1" })] });
    expect(data).toEqual([first]);
    const inLatin1 = await app.api.send("POST", EVENTS, sampleEvent(tenant), { "idempotency-key": "año-1" });
    expect(refusal(inLatin1)).toEqual(invalid("Idempotency-Key"));
  });

  test("one conflict refuses it all, names the index and uses up no key", async () => {
    const tenant = newTenant();
    await app.publish(tenant, {}, KEY);
    const events = ["fresh", "order-1"].map((key) => sampleEvent(tenant, { type: "other", idempotency_key: key }));
    const answer = await app.api.send("POST", BATCH, { events });
    expect(refusal(answer)).toEqual(CONFLICT);
    expect(answer.body.detail).toContain("events[1]");
    await app.publish(tenant, { type: "third" }, { "idempotency-key": "fresh" });
    expect((await eventsOf(app, tenant)).map((event) => event.type)).toEqual(["third", "invoice.paid"]);
  });

  test("the header covers the whole of it", async () => {
    const tenant = newTenant();
    const events = times(3, (n) => sampleEvent(tenant, { payload: { n } }));
    const first = await app.api.ok("POST", BATCH, { events }, KEY);
    expect(await app.api.ok("POST", BATCH, { events }, KEY)).toEqual(first);
    expect(refusal(await app.api.send("POST", BATCH, { events: events.slice(1) }, KEY))).toEqual(CONFLICT);
    expect(await eventsOf(app, tenant)).toHaveLength(3);
  });
});

test.each([
  [ENDPOINTS, { tenant_id: newTenant(), url: receiver.url }, { url: "nonsense" }, { description: "Other" }],
  ["/v1/api-keys", { name: "Billing", scope: "read" }, { scope: "root" }, { scope: "admin" }],
  [POLICIES, { name: "patient" }, { extends: "missing" }, { jitter: 0.5 }],
])("creating at %s is done once for a key", async (path, body, bad, change) => {
  expect((await app.api.send("POST", path, { ...body, ...bad }, KEY)).status).toBe(422);
  const answers = await Promise.all(times(20, () => app.api.send("POST", path, body, KEY)));
  expect(answers.map(({ status, body }) => [status, body])).toEqual(times(20, () => [201, answers[0]?.body]));
  expect(refusal(await app.api.send("POST", path, { ...body, ...change }, KEY))).toEqual(CONFLICT);
});
