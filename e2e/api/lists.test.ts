import { describe, expect, test } from "vitest";
import {
  BATCH,
  ENDPOINTS,
  EVENTS,
  idsOf,
  invalid,
  newTenant,
  POLICIES,
  publishMany,
  refusal,
  sampleEvent,
  times,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";

const app = await useInstallation();
const { url } = await app.receiver();
const listed = async (path: string) => idsOf(await app.api.all(path));

test("100 events stored in the same instant, read in pages of 7, come once each and newest first", async () => {
  const { tenant_id } = await app.endpoint(url, { active: false });
  const events = (await publishMany(app, tenant_id, 100)).reverse();
  expect(new Set(events.map((event) => event.occurred_at)).size).toBe(1);
  expect(await listed(`${EVENTS}?tenant_id=${tenant_id}&limit=7`)).toEqual(idsOf(events));
  expect(await listed(`/v1/deliveries?tenant_id=${tenant_id}&limit=7`)).toEqual(
    events.map((event) => event.deliveries[0].id),
  );
});

test("so do tenants, policies and attempts", async () => {
  const tenants = times(30, (n) => `together-${n}`);
  await app.api.ok("POST", BATCH, { events: tenants.map((tenant) => sampleEvent(tenant)) });
  expect((await listed("/v1/tenants?q=together-&limit=7")).sort()).toEqual(tenants.sort());
  expect(await app.api.all(`${POLICIES}?limit=2`)).toEqual((await app.api.ok("GET", POLICIES)).data);

  const [tenant_id, broken] = [newTenant(), await app.receiver(500)];
  for (let n = 0; n < 5; n += 1) await app.endpoint(broken.url, { tenant_id, policy: "cobrix" });
  const path = `${EVENTS}/${(await app.publish(tenant_id, {}, WAIT)).id}/attempts`;
  const attempts = await app.api.all(`${path}?limit=3`);
  expect(attempts.map(({ status }) => status)).toEqual([...times(5, () => "queued"), ...times(5, () => "failed")]);
  expect(attempts).toEqual(await app.api.all(path));
  expect(await app.api.all(`${path}?endpoint_id=${attempts[0].endpoint_id}`)).toHaveLength(2);
  expect(await app.api.all(`${path}?delivery_id=${attempts[0].delivery_id}`)).toHaveLength(2);
});

test("a page holds 50, is not shifted by new events, and the last has no cursor", async () => {
  const tenant = newTenant();
  const events = await publishMany(app, tenant, 100);
  const first = await app.api.ok("GET", `${EVENTS}?tenant_id=${tenant}`);
  await app.publish(tenant);
  const second = await app.api.ok("GET", `${EVENTS}?tenant_id=${tenant}&cursor=${first.next_cursor}`);
  expect(idsOf(second.data)).toEqual(idsOf(events.slice(0, 50)).reverse());
  expect(second.next_cursor).toBeNull();
});

test("events filter by type and by a half-open range of occurred_at", async () => {
  const tenant = newTenant();
  const at = async (type: string, day: number) =>
    (await app.publish(tenant, { type, occurred_at: `2020-01-0${day}T00:00:00Z` })).id;
  const [first, second, third] = [await at("a", 1), await at("b", 2), await at("a", 3)];
  const filtered = (filters: string) => listed(`${EVENTS}?tenant_id=${tenant}&${filters}`);
  expect(await filtered("type=a")).toEqual([third, first]);
  expect(await filtered("since=2020-01-02T00:00:00Z&until=2020-01-03T00:00:00Z")).toEqual([second]);
  expect(await filtered("since=2020-01-02T02:00:00+02:00&type=")).toEqual([third, second]);
  expect(await filtered("until=2020-01-01T20:00:00-04:00")).toEqual([first]);
});

test("deliveries filter by every field", async () => {
  const good = await app.endpoint(url);
  const { tenant_id } = good;
  const once = await app.policy({ retry: { delays_seconds: [] } });
  const failed = await app.endpoint((await app.receiver(404)).url, { tenant_id, policy: once });
  const retrying = await app.endpoint((await app.receiver(500)).url, { tenant_id, policy: "cobrix" });
  const skipped = await app.endpoint(url, { tenant_id, active: false });
  const event = await app.publish(tenant_id, {}, WAIT);
  const all = [good, failed, retrying, skipped];
  const expected = {
    "status=delivered": [good],
    "status=failed": [failed],
    "status=retrying": [retrying],
    "status=skipped": [skipped],
    "status=queued": [],
    "status=sending": [],
    "status=held": [],
    "response_status=200": [good],
    "response_status=404": [failed],
    "response_status=404&status=retrying": [],
    [`endpoint_id=${failed.id}`]: [failed],
    [`event_id=${event.id}`]: all,
    "event_id=evt_unknown": [],
    "type=invoice.paid": all,
    "type=invoice": [],
    [`since=${event.occurred_at}`]: all,
    [`until=${event.occurred_at}`]: [],
  };
  for (const [filters, endpoints] of Object.entries(expected)) {
    const deliveries = await app.api.all(`/v1/deliveries?tenant_id=${tenant_id}&${filters}`);
    expect(deliveries.map((delivery) => delivery.endpoint_id).sort(), filters).toEqual(idsOf(endpoints));
  }
});

test("endpoints filter by policy and by a literal piece of text", async () => {
  const first = await app.endpoint(`${url}/Ledger`, { description: "100% sure", policy: "pruff" });
  const second = await app.endpoint(url, { description: "100 x_y\\z", tenant_id: first.tenant_id });
  const filtered = (filters: string) => listed(`${ENDPOINTS}?tenant_id=${first.tenant_id}&limit=1&${filters}`);
  expect(await filtered("q=")).toEqual([second.id, first.id]);
  for (const filters of ["policy=pruff", "q=ledger", "q=100%25"]) expect(await filtered(filters)).toEqual([first.id]);
  for (const filters of ["q=_", "q=%5C"]) expect(await filtered(filters)).toEqual([second.id]);
});

test.each([
  ["limit=0", "limit"],
  ["limit=1.5", "limit"],
  ["limit=many", "limit"],
  ["cursor=nonsense", "cursor"],
  ["status=lost", "status"],
  ["lost=true&lost=false", "lost"],
  ["since=2020-01-01T00:00:00", "since"],
  ["until=2020-01-01", "until"],
  ["tenant_id=", "tenant_id"],
  ["tenant=acme", "tenant"],
])("the filter %s is refused", async (filters, field) => {
  expect(refusal(await app.api.send("GET", `/v1/deliveries?${filters}`))).toEqual(invalid(field));
});

describe("a tenant", () => {
  test("is created, renamed and found by a piece of its name", async () => {
    const path = "/v1/tenants/acme";
    const created = await app.api.ok("PUT", path);
    expect(created).toMatchObject({ id: "acme", name: "acme" });
    const renamed = await app.api.ok("PUT", path, { name: "Almacén Central" });
    expect(renamed).toEqual({ ...created, name: "Almacén Central", updated_at: expect.any(String) });
    await app.publish("acme");
    expect(await app.api.ok("PUT", path, {})).toEqual(renamed);
    expect(await app.api.all("/v1/tenants?q=CENTRAL")).toEqual([renamed]);
    expect(await app.api.all(`/v1/tenants?q=${encodeURIComponent("ALMACÉN")}`)).toEqual([renamed]);
  });

  test("cannot have a blank name", async () => {
    expect(refusal(await app.api.send("PUT", "/v1/tenants/blank", { name: " " }))).toEqual(invalid("name"));
  });
});
