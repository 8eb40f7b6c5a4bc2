import { describe, expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import {
  attemptsOf,
  BATCH,
  deliveryOnce,
  eventIdsAt,
  EVENTS,
  eventsOf,
  holdingReceiver,
  idsOf,
  invalid,
  newTenant,
  NOT_FOUND,
  query,
  refusal,
  sampleEvent,
  times,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";

const app = await useInstallation();
const receiver = await app.receiver();

test("a publish answers with the event and its queued deliveries, already stored", async () => {
  const endpoint = await app.endpoint(receiver.url);
  const { status, body } = await app.api.send("POST", EVENTS, sampleEvent(endpoint.tenant_id));
  expect(status).toBe(202);
  expect(body).toMatchObject({
    id: expect.stringMatching(/^evt_/),
    tenant_id: endpoint.tenant_id,
    type: "invoice.paid",
    queued: 1,
    deliveries: [
      {
        id: expect.stringMatching(/^dlv_/),
        endpoint_id: endpoint.id,
        status: "queued",
        attempts: 0,
        next_retry_at: null,
      },
    ],
  });
  const stored = await app.api.ok("GET", `${EVENTS}/${body.id}`);
  expect(stored).toMatchObject({ occurred_at: body.occurred_at, payload: { total: 10 }, payload_bytes: 12 });
  expect(idsOf(stored.deliveries)).toEqual(idsOf(body.deliveries));
});

test("an event that nobody listens to is kept, and brings its tenant into being", async () => {
  const tenant = newTenant();
  const event = await app.publish(tenant, { occurred_at: null, channels: null });
  expect(event).toMatchObject({ queued: 0, deliveries: [] });
  expect(idsOf(await eventsOf(app, tenant))).toEqual([event.id]);
  expect(await app.api.ok("GET", `/v1/tenants/${tenant}`)).toMatchObject({ id: tenant, name: tenant });
});

test.each([
  [{}, { type: "anything" }, true],
  [{ event_types: ["invoice.paid"] }, { type: "invoice.paid" }, true],
  [{ event_types: ["invoice.paid"] }, { type: "invoice.paid.late" }, false],
  [{ event_types: ["invoice.paid"] }, { type: "Invoice.Paid" }, false],
  [{ event_types: ["order.new", "invoice.*"] }, { type: "invoice.line.added" }, true],
  [{ event_types: ["invoice.*"] }, { type: "invoice" }, false],
  [{ event_types: ["invoice.*"] }, { type: "invoices.paid" }, false],
  [{ event_types: ["a_b.*"] }, { type: "axb.paid" }, false],
  [{ event_types: ["*"] }, { type: "anything" }, true],
  [{}, { channels: ["eu"] }, true],
  [{ channels: ["eu", "us"] }, { channels: ["us", "asia"] }, true],
  [{ channels: ['a,"b"}\\'] }, { channels: ['a,"b"}\\'] }, true],
  [{ channels: ["NULL"] }, { channels: ["NULL"] }, true],
  [{ channels: ["eu"] }, { channels: ["us"] }, false],
  [{ channels: ["eu"] }, {}, false],
  [{ channels: ["eu"], event_types: ["order.*"] }, { channels: ["eu"] }, false],
])("an endpoint with %j and an event with %j match: %s", async (filters, fields, matches) => {
  const endpoint = await app.endpoint(receiver.url, filters);
  expect((await app.publish(endpoint.tenant_id, fields)).deliveries).toHaveLength(matches ? 1 : 0);
});

test("a new endpoint gets the very next publish", async () => {
  const tenant_id = newTenant();
  for (let count = 1; count <= 3; count += 1) {
    await app.endpoint(receiver.url, { tenant_id });
    expect((await app.publish(tenant_id)).deliveries).toHaveLength(count);
  }
});

describe("outside the activation window", () => {
  test("an inactive endpoint gets a skipped delivery and no attempt", async () => {
    const endpoint = await app.endpoint(receiver.url, { active: false });
    const event = await app.publish(endpoint.tenant_id, {}, WAIT);
    expect(event).toMatchObject({ queued: 0, deliveries: [{ status: "skipped", reason: "endpoint_inactive" }] });
    await deliveryOnce(app, event, { status: "skipped", reason: "endpoint_inactive", attempts: 0 });
    expect(await attemptsOf(app, event)).toEqual([]);
  });

  test("an event from before the window is skipped, and one from its first instant is sent", async () => {
    const { tenant_id, active_since } = await app.endpoint(receiver.url);
    const before = await app.publish(tenant_id, { occurred_at: new Date(Date.parse(active_since) - 1) }, WAIT);
    const atStart = await app.publish(tenant_id, { occurred_at: active_since }, WAIT);
    expect(before.deliveries).toMatchObject([{ status: "skipped", reason: "before_activation" }]);
    expect(atStart.deliveries).toMatchObject([{ status: "delivered" }]);
    expect(eventIdsAt(receiver)).not.toContain(before.id);
  });
});

describe("Prefer: wait", () => {
  test("reports how each first attempt went", async () => {
    const { id, tenant_id } = await app.endpoint(receiver.url);
    const broken = await app.endpoint((await app.receiver(500)).url, { tenant_id });
    const event = await app.publish(tenant_id, {}, { prefer: "respond-async, wait=30" });
    const at = (endpointId: string) => event.deliveries.find((each: Json) => each.endpoint_id === endpointId);
    expect(event.queued).toBe(0);
    expect(at(id)).toMatchObject({ status: "delivered", attempts: 1, next_retry_at: null });
    expect(at(broken.id)).toMatchObject({ status: "retrying", attempts: 1, next_retry_at: expect.any(String) });
  });

  test("answers 202 when the time is up, and the delivery goes on", async () => {
    const slow = await holdingReceiver(app);
    const event = await app.publish((await app.endpoint(slow.url)).tenant_id, {}, { prefer: "wait=0.2" });
    expect(event.queued).toBe(1);
    slow.release();
    await deliveryOnce(app, event, { status: "delivered", attempts: 1 });
  });

  test.each(["wait=soon", "wait=-1", "return=minimal"])("ignores %s", async (prefer) => {
    const event = await app.publish((await app.endpoint(receiver.url)).tenant_id, {}, { prefer });
    expect(event.deliveries).toMatchObject([{ status: "queued" }]);
  });
});

describe("a batch", () => {
  test("spans tenants, keeps its order and can be waited for", async () => {
    const [one, two] = [await app.endpoint(receiver.url), await app.endpoint(receiver.url)];
    const events = [one, two, one].map(({ tenant_id }, n) => sampleEvent(tenant_id, { type: `step.${n}` }));
    const { status, body } = await app.api.send("POST", BATCH, { events }, WAIT);
    expect(status).toBe(202);
    expect(body.data).toMatchObject(
      [one, two, one].map(({ id }, n) => ({
        type: `step.${n}`,
        deliveries: [{ endpoint_id: id, status: "delivered" }],
      })),
    );
    expect(idsOf(body.data)).toEqual(idsOf(body.data).sort());
  });

  test("with bad items stores nothing, and names each by its index", async () => {
    const tenant = newTenant();
    const events = [{}, { type: "no, commas" }, {}, { payload: "{}", extra: 1 }].map((each) =>
      sampleEvent(tenant, each),
    );
    expect(refusal(await app.api.send("POST", BATCH, { events }))).toEqual(
      invalid("events[1].type", "events[3].payload", "events[3].extra"),
    );
    expect(refusal(await app.api.send("GET", `/v1/tenants/${tenant}`))).toEqual(NOT_FOUND);
  });
});

test("a request that the database refuses fails none of those committed with it", async () => {
  const tenant = newTenant();
  await query(app, "alter table chasqui.event add constraint no_poison check (type <> 'poison') not valid");
  const answers = await Promise.all(
    times(30, (n) => app.api.send("POST", EVENTS, sampleEvent(tenant, { type: n % 10 === 5 ? "poison" : "fine" }))),
  );
  expect(answers.map((answer) => answer.status)).toEqual(times(30, (n) => (n % 10 === 5 ? 500 : 202)));
  expect(await eventsOf(app, tenant)).toHaveLength(27);
  expect(answers[5]?.text).not.toContain("no_poison");
});
