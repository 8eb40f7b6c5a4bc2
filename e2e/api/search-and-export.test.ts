import { parse } from "csv-parse/sync";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import { newIdempotencyKey, portalOf } from "@/e2e/support/furnished-tenant";
import { ADMIN_KEY } from "@/e2e/support/installation";
import { EVENTS, idsOf, publishMany, useInstallation } from "@/e2e/support/scenario";

const app = await useInstallation({ worker: false });
const DELIVERIES = "/v1/deliveries";
const newEndpoint = (fields = {}) => app.endpoint("http://127.0.0.1/", fields);
const deliveryIdsOf = (events: Json[]) => events.map((event) => event.deliveries[0].id);
const exported = async (filters: string): Promise<Json[]> =>
  parse((await app.api.send("GET", `${DELIVERIES}?format=csv&${filters}`)).text, { columns: true });

const busy = (await newEndpoint()).tenant_id;
const oldest = await app.publish(busy, { payload: { note: "needle" } });
const many = [oldest];
for (const count of [1000, 1000, 100]) many.push(...(await publishMany(app, busy, count)));

test("deliveries filter by a half-open range of created_at, and by ids", async () => {
  const { tenant_id } = await newEndpoint();
  for (let n = 0; n < 3; n++) await app.publish(tenant_id);
  const list = (filters = "") => app.api.all(`${DELIVERIES}?tenant_id=${tenant_id}&${filters}`);
  const all = await list();
  for (const offset of [0, 1]) {
    const edge = new Date(Date.parse(all[1].created_at) + offset).toISOString();
    expect(await list(`since=${edge}`)).toEqual(all.filter(({ created_at }) => created_at >= edge));
    expect(await list(`until=${edge}`)).toEqual(all.filter(({ created_at }) => created_at < edge));
  }
  const portal = await portalOf(app, tenant_id);
  expect(await portal.all(`${DELIVERIES}?ids=${all[2].id},${all[0].id},${all[0].id}`)).toEqual([all[0], all[2]]);
});

test("a search is literal, and in pages", async () => {
  const { tenant_id } = await newEndpoint();
  const events: Json[] = [];
  for (const note of ["100%", "a_b", "a\\b", "axb", "Ñ🙂 'b"])
    events.push(await app.publish(tenant_id, { payload: { note } }));
  const expected = { "%": [0], a_b: [1], "\\": [2], "Ñ🙂 '": [4], b: [4, 3, 2, 1], needle: [] };
  for (const [q, positions] of Object.entries(expected)) {
    const hits = positions.map((position) => events[position]);
    const filters = new URLSearchParams({ tenant_id, q, limit: "2" }).toString();
    expect(idsOf(await app.api.all(`${EVENTS}?${filters}`)), q).toEqual(idsOf(hits));
    expect(idsOf(await app.api.all(`${DELIVERIES}?${filters}`)), q).toEqual(deliveryIdsOf(hits));
  }
});

test("an operator searches every tenant for what payloads mean, and a portal only its own", async () => {
  const events: Json[] = [];
  for (const payload of [String.raw`["INV\/2027\/0042 Pe\u00f1a"]`, '["INV/2027/0042 Peña"]']) {
    const { tenant_id } = await newEndpoint();
    events.unshift(await app.api.ok("POST", EVENTS, `{"tenant_id":"${tenant_id}","type":"a","payload":${payload}}`));
  }
  const portal = await portalOf(app, events[1].tenant_id);
  for (const q of ["INV/2027/0042", "Peña"]) {
    const filters = new URLSearchParams({ q, limit: "1" }).toString();
    expect(idsOf(await app.api.all(`${EVENTS}?${filters}`))).toEqual(idsOf(events));
    expect(idsOf(await app.api.all(`${DELIVERIES}?${filters}`))).toEqual(deliveryIdsOf(events));
    expect(idsOf(await portal.all(`${EVENTS}?${filters}`))).toEqual([events[1].id]);
  }
});

test("a search that runs out of time says so, and its cursor or an export goes on", async () => {
  let clock = performance.now();
  const hurried = vi.spyOn(performance, "now").mockImplementation(() => (clock += 3000));
  onTestFinished(() => hurried.mockRestore());
  const path = `${EVENTS}?q=needle`;
  const first = await app.api.ok("GET", path);
  expect(first).toEqual({ data: [], search_incomplete: true, next_cursor: expect.any(String) });
  expect(idsOf(await app.api.all(`${path}&cursor=${first.next_cursor}`))).toEqual([oldest.id]);
  expect(await exported(`tenant_id=${busy}&q=needle`)).toMatchObject([{ event_id: oldest.id }]);
});

test.each([
  ["text/csv", "text/csv"],
  ["TEXT/CSV; charset=UTF-8", "text/csv"],
  ["text/csv; header=present", "text/csv"],
  ["application/json;q=0.5, text/csv", "text/csv"],
  ["text/csv, */*", "text/csv"],
  ["text/csv;q=0.5, application/json", "application/json"],
  ["text/html, */*;q=0.8", "application/json"],
  ["application/json; charset=utf-8, text/csv;q=0.5", "application/json"],
  ["*/*", "application/json"],
])("Accept: %s gives %s", async (accept, type) => {
  const { headers } = await app.api.send("GET", `${DELIVERIES}?event_id=${oldest.id}`, undefined, { accept });
  expect(headers.get("content-type")).toContain(type);
});

test("an export holds every match once, whatever the limit, and an empty one has its header", async () => {
  expect(idsOf(await exported(`tenant_id=${busy}&limit=1`))).toEqual(deliveryIdsOf(many).sort().reverse());
  expect((await app.api.send("GET", `${DELIVERIES}?format=csv&tenant_id=none`)).text).toMatch(/^id,[\w,]+\r\n$/);
});

test.each([
  ["=1+1", "'=1+1"],
  ["+1", "'+1"],
  ["-1", "'-1"],
  ["@SUM(A1)", "'@SUM(A1)"],
  ['a "b",\nc\r\nñ\r=1', 'a "b",\nc\r\nñ\r=1'],
])("the reason and tenant name %j stay text in a replay's export", async (text, cell) => {
  const { id, tenant_id } = await newEndpoint();
  await app.api.ok("PUT", `/v1/tenants/${tenant_id}`, { name: text });
  const event = await app.publish(tenant_id, { occurred_at: new Date(Date.now() - 60_000) });
  const body = { endpoint_id: id, reason: text, outside_window: true };
  const replayed = await app.api.ok("POST", `${EVENTS}/${event.id}/replays`, body, newIdempotencyKey());
  expect(await exported(`replay_id=${replayed.replay.id}`)).toMatchObject([
    { id: replayed.id, event_type: "invoice.paid", replay_reason: cell, tenant_name: cell },
  ]);
});

test("an export ends when its reader hangs up", async () => {
  const reader = new AbortController();
  const blocker = await app.services.db.pool.connect();
  await blocker.query("begin; lock table chasqui.delivery");
  const headers = { authorization: `Bearer ${ADMIN_KEY}`, accept: "text/csv" };
  const reading = fetch(`${app.url}${DELIVERIES}?tenant_id=${busy}`, { headers, signal: reader.signal });
  await expect
    .poll(
      async () =>
        (await blocker.query("select from pg_locks where not granted and relation = 'chasqui.delivery'::regclass"))
          .rowCount,
    )
    .toBe(1);
  reader.abort();
  await expect(reading).rejects.toThrow();
  await app.api.ok("GET", "/readyz");
  await blocker.query("commit").finally(() => blocker.release());
  await expect.poll(() => app.logs.join()).toContain("An answer was cut short");
  expect((await app.api.ok("GET", `${DELIVERIES}?limit=1`)).data).toHaveLength(1);
});
