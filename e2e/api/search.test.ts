import { expect, test } from "vitest";
import type { ApiClient, Json } from "@/e2e/support/api-client";
import { furnishTenant, portalOf, signedInOperator } from "@/e2e/support/furnished-tenant";
import { ENDPOINTS, invalid, newKey, newTenant, refusal, times, useInstallation } from "@/e2e/support/scenario";

const app = await useInstallation();
const [ours, theirs] = [await furnishTenant(app), await furnishTenant(app)];
const viewer = await signedInOperator(app, "viewer");
const portal = await portalOf(app, ours.tenant);

async function results(q: string, client = app.api, limit = 5): Promise<Json[]> {
  return (await client.ok("GET", `/v1/search?${new URLSearchParams({ q, limit: String(limit) })}`)).data;
}

/** Each result as its kind, its id or name, and what matched. */
async function find(q: string, client?: ApiClient, limit?: number): Promise<string[][]> {
  return (await results(q, client, limit)).map(({ kind, item, matched }) => [kind, item.id ?? item.name, matched]);
}

test("an id is found alone, in quotes, and in a log line or a link", async () => {
  const { event, delivery, endpoint, key, bulkReplay } = ours;
  const operator = (await viewer.ok("GET", "/v1/me")).actor.id;
  const pause = (await app.api.ok("POST", "/v1/pauses", { reason: "Maintenance", endpoint_id: endpoint })).id;
  for (const [kind, id] of Object.entries({
    event,
    delivery,
    endpoint,
    operation: bulkReplay,
    pause,
    api_key: key,
    operator,
  })) {
    for (const q of [id, ` "${id}", `, `https://example.com/log?id=${id}&x=1`]) {
      expect(await find(q), q).toEqual([[kind, id, "id"]]);
    }
  }
  await app.api.ok("DELETE", `/v1/pauses/${pause}`);
  expect(await find(pause)).toEqual([]);
  expect(await find(`sent ${event} as ${delivery.replace("dlv", "atmpt")}_1`)).toEqual([
    ["event", event, "id"],
    ["delivery", delivery, "id"],
  ]);
});

test("a deleted endpoint's id finds its deliveries", async () => {
  const { id, tenant_id } = await app.endpoint(ours.url);
  const event = await app.publish(tenant_id);
  await app.api.ok("DELETE", `${ENDPOINTS}/${id}`);
  expect(await find(id)).toEqual([["delivery", event.deliveries[0].id, "deleted_endpoint"]]);
  expect(await find(id, portal)).toEqual([]);
});

test("uids and keys are found in every tenant, even when they look like our ids or have quotes", async () => {
  const uid = `evt_${"0".repeat(26)}`;
  const [first, second] = [await app.publish(ours.tenant, { uid }), await app.publish(theirs.tenant, { uid })];
  const keyed = await app.publish(newTenant(), {}, { "idempotency-key": "'order-7'" });
  const both = await app.publish(newTenant(), { uid: "order-7" }, { "idempotency-key": "order-7" });
  expect(await find(uid)).toEqual([second, first].map(({ id }) => ["event", id, "uid"]));
  expect(await find(uid, portal)).toEqual([["event", first.id, "uid"]]);
  expect(await find("'order-7'")).toEqual([
    ["event", both.id, "uid"],
    ["event", keyed.id, "idempotency_key"],
  ]);
});

test("an exact match comes first, however many newer ones hold the text", async () => {
  await app.api.ok("PUT", "/v1/tenants/andes", { name: "Peña" });
  const exact = await app.endpoint("https://example.com/a", { tenant_id: "andes", uid: "ledger" });
  const others = [];
  for (const n of times(3, String)) {
    others.push(await app.endpoint(`https://example.com/a/ledger/${n}`));
    await app.api.ok("PUT", `/v1/tenants/t${n}`, { name: `Peñaflor ${n}` });
  }
  expect(await find("ledger", app.api, 2)).toEqual([
    ["endpoint", exact.id, "uid"],
    ["endpoint", others[2].id, "url"],
  ]);
  expect(await find("https://example.com/a", app.api, 1)).toEqual([["endpoint", exact.id, "url"]]);
  expect(await results("PENA", app.api, 2)).toMatchObject([
    { kind: "tenant", matched: "name", exact: true, item: { id: "andes" } },
    { kind: "tenant", matched: "name", exact: false, item: { id: "t2" } },
    { kind: "endpoint", matched: "tenant", item: { id: exact.id } },
  ]);
  expect(await find(ours.policy)).toEqual([["policy", ours.policy, "name"]]);
  expect(await find(ours.eventType)).toEqual([["event_type", ours.eventType, "name"]]);
});

test("a whole URL finds its endpoint, and tells a viewer nothing of its tokens", async () => {
  const urlWith = (token: string, credentials = "") =>
    `https://${credentials}hooks.example.com/in/${token}?sig=${token}`;
  const [token, wrong] = ["q7ZkP2mXv9RtL4cWb8NyH3sD", "x1YjQ5nWu8SvK3dXc7MzG2tE"];
  const { id } = await app.endpoint(urlWith(token, "ana:secret@"));
  for (const q of [urlWith(token), urlWith(token, "ana:secret@"), token])
    expect(await find(q)).toEqual([["endpoint", id, "url"]]);
  expect(await find(urlWith(wrong))).toEqual([]);

  const seen = await results(urlWith(token), viewer);
  expect(seen).toMatchObject([{ matched: "url", item: { id, url: urlWith("***", "***:***@") } }]);
  expect(await results(urlWith(wrong), viewer)).toEqual(seen);
  expect(await results(seen[0].item.url, viewer)).toEqual(seen);
  for (const q of [token, token.slice(0, 4), `in/${token.slice(0, 2)}`]) expect(await find(q, viewer), q).toEqual([]);
});

test("what the caller may not see is not found", async () => {
  const pause = await app.api.ok("POST", "/v1/pauses", { reason: "Unpaid", tenant_id: theirs.tenant });
  await app.publish(theirs.tenant, { uid: "their-uid" }, { "idempotency-key": "their-key" });
  const { tenant, event, delivery, endpoint, bulkReplay, key, policy } = theirs;
  for (const q of [tenant, event, delivery, endpoint, bulkReplay, key, policy, pause.id, "their-uid", "their-key"]) {
    expect(await find(q), q).not.toEqual([]);
    for (const client of [portal, await newKey(app, "admin", ours.tenant)])
      expect(await find(q, client), q).toEqual([]);
  }
  const operator = (await viewer.ok("GET", "/v1/me")).actor.id;
  for (const client of [portal, viewer]) expect(await find(`${ours.key} ${operator}`, client)).toEqual([]);
  expect(await find(ours.event, portal)).toEqual([["event", ours.event, "id"]]);
});

test("bad input names its field, and odd text only finds nothing", async () => {
  for (const query of ["", "q=%20", "q=%00", `q=${"a".repeat(2049)}`]) {
    expect(refusal(await app.api.send("GET", `/v1/search?${query}`))).toEqual(invalid("q"));
  }
  for (const q of ["%", '""', "a\nb", "z".repeat(2048), `rpl_${"z".repeat(26)}`]) expect(await find(q), q).toEqual([]);
});
