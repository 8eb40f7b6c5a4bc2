import { expect, test } from "vitest";
import { newIdempotencyKey, portalOf } from "@/e2e/support/furnished-tenant";
import {
  BATCH,
  ENDPOINTS,
  EVENTS,
  eventsOf,
  idsOf,
  invalid,
  newKey,
  newTenant,
  query,
  refusal,
  sampleEvent,
  times,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";

const app = await useInstallation();
const metadata = { order: 1042, agent: { name: "Peña-only-for-us", tags: ["a", null, true] } };
const found = async (filters: string, api = app.api) => idsOf(await api.all(`${EVENTS}?limit=1&${filters}`));

test("a uid is unique in its tenant, through either API, and is found with or without the tenant", async () => {
  const [first, second, uid] = times(3, newTenant) as [string, string, string];
  const answers = await Promise.all(times(5, () => app.api.send("POST", EVENTS, sampleEvent(first, { uid }))));
  expect(answers.filter(({ status }) => status !== 202).map(refusal)).toEqual(times(4, () => [409, "event_exists"]));
  const { id } = answers.find(({ status }) => status === 202)!.body;
  const message = { eventType: "a", payload: {}, eventId: uid };
  expect((await app.api.send("POST", `/api/v1/app/${first}/msg`, message)).status).toBe(409);

  const batch = { events: [sampleEvent(second, { uid }), sampleEvent(first, { uid })] };
  expect(refusal(await app.api.send("POST", BATCH, batch))).toEqual([409, "event_exists"]);
  const [other] = (await app.api.ok("POST", BATCH, { events: batch.events.slice(0, 1) })).data;
  expect(await found(`uid=${uid}`)).toEqual([other.id, id]);
  expect(await found(`uid=${uid}&tenant_id=${first}`)).toEqual([id]);
  expect(await found(`uid=${uid}`, await portalOf(app, first))).toEqual([id]);

  await app.api.ok("DELETE", `/v1/tenants/${first}`);
  expect(await found(`uid=${uid}`)).toEqual([other.id]);
  await app.publish(first, { uid });
});

test("the key of a publish, of a batch's item or of a whole batch finds its events, but not for a portal", async () => {
  const [first, second, key] = times(3, newTenant) as [string, string, string];
  const header = { "idempotency-key": key };
  const single = await app.publish(first, {}, header);
  const item = await app.api.ok("POST", BATCH, {
    events: [sampleEvent(second, { idempotency_key: key }), sampleEvent(second)],
  });
  const whole = await app.api.ok("POST", BATCH, { events: [sampleEvent(first), sampleEvent(second)] }, header);
  expect(await found(`idempotency_key=${key}`)).toEqual(idsOf([single, item.data[0], ...whole.data]).reverse());
  expect(await found(`idempotency_key=${key}&tenant_id=${first}`)).toEqual([whole.data[0].id, single.id]);
  expect(await found(`idempotency_key=${key}`, await portalOf(app, first))).toEqual([]);
});

test("an event's metadata reaches only operators, and goes with its payload", async () => {
  const receiver = await app.receiver();
  const { tenant_id } = await app.endpoint(receiver.url);
  const { id } = await app.publish(tenant_id, { uid: "a", metadata }, WAIT);
  expect(await eventsOf(app, tenant_id)).toMatchObject([{ uid: "a", metadata }]);
  expect((await app.api.ok("GET", `${EVENTS}/${id}`)).metadata).toEqual(metadata);

  const portal = await portalOf(app, tenant_id);
  const seenByOthers = [
    await portal.ok("GET", `${EVENTS}/${id}`),
    await portal.ok("GET", EVENTS),
    await (await newKey(app, "admin", tenant_id)).ok("GET", EVENTS),
    await app.api.ok("GET", `/api/v1/app/${tenant_id}/msg/a`),
    receiver.requests.map(({ headers, body }) => [headers, body.toString()]),
  ].map((seen) => JSON.stringify(seen));
  for (const seen of seenByOthers) {
    expect(seen).toContain(id);
    expect(seen).not.toContain("only-for-us");
  }
  expect(await found("q=only-for-us", portal)).toEqual([]);

  await app.api.ok("DELETE", `${EVENTS}/${id}/payload`, { reason: "Asked for" });
  expect(await query(app, "select uid, metadata from chasqui.event where id = $1", id)).toEqual([
    { uid: "a", metadata: null },
  ]);
});

test("a repeat must have the same uid and metadata, in any order, and empty metadata is none", async () => {
  const [tenant, key, plainKey] = [newTenant(), newIdempotencyKey(), newIdempotencyKey()];
  const { id } = await app.publish(tenant, { uid: "a", metadata: { a: 1, b: 2 } }, key);
  expect((await app.publish(tenant, { uid: "a", metadata: { b: 2, a: 1 } }, key)).id).toBe(id);
  for (const fields of [{ uid: "a" }, { uid: "b", metadata: { a: 1, b: 2 } }]) {
    expect(refusal(await app.api.send("POST", EVENTS, sampleEvent(tenant, fields), key))).toEqual([
      409,
      "idempotency_conflict",
    ]);
  }
  const plain = await app.publish(tenant, {}, plainKey);
  expect((await app.publish(tenant, { uid: null, metadata: {} }, plainKey)).id).toBe(plain.id);
});

test.each([{ uid: "" }, { metadata: [] }, { metadata: { id: 2 ** 60 } }, { metadata: { note: "x".repeat(8192) } }])(
  "bad input (case %#) names its field",
  async (fields) => {
    const answer = await app.api.send("POST", BATCH, { events: [sampleEvent("acme", fields)] });
    expect(refusal(answer)).toEqual(invalid(`events[0].${Object.keys(fields).join()}`));
  },
);

test("an endpoint's uid is set, found, changed and cleared, but not changed by a portal", async () => {
  const [url, uid] = ["https://example.com/", newTenant()];
  const { id, tenant_id } = await app.endpoint(url, { uid });
  const other = await app.endpoint(url, { tenant_id });
  const TAKEN = [409, "endpoint_exists"];
  expect(refusal(await app.api.send("POST", ENDPOINTS, { tenant_id, url, uid }))).toEqual(TAKEN);
  expect(refusal(await app.api.send("PATCH", `${ENDPOINTS}/${other.id}`, { uid }))).toEqual(TAKEN);
  expect(await app.api.all(`${ENDPOINTS}?uid=${uid}`)).toMatchObject([{ id, uid }]);

  const portal = await portalOf(app, tenant_id);
  expect(refusal(await portal.send("PATCH", `${ENDPOINTS}/${id}`, { uid: null }))).toEqual([403, "forbidden"]);
  expect(await app.api.ok("PATCH", `${ENDPOINTS}/${id}`, { uid: null })).toMatchObject({ uid: null });
  expect(await app.api.ok("PATCH", `${ENDPOINTS}/${other.id}`, { uid })).toMatchObject({ uid });
});

test("a tenant's metadata is set, kept when left out, and cleared", async () => {
  const path = `/v1/tenants/${newTenant()}`;
  expect((await app.api.ok("PUT", path, { metadata })).metadata).toEqual(metadata);
  expect((await app.api.ok("PUT", path, { name: "Acme" })).metadata).toEqual(metadata);
  const cleared = await app.api.ok("PUT", path, { metadata: null });
  expect([cleared.name, cleared.metadata]).toEqual(["Acme", {}]);
});
