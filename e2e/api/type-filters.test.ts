import fc from "fast-check";
import { expect, test } from "vitest";
import { connectAs, publishingRole } from "@/e2e/sql/application";
import type { Json } from "@/e2e/support/api-client";
import { BATCH, EVENTS, idsOf, newTenant, sampleEvent, useInstallation } from "@/e2e/support/scenario";
import { excludedBy } from "@/lib/contracts/endpoints/event-filters";
import { eventTypeFilterSchema, eventTypeSchema } from "@/lib/contracts/common/fields";

const app = await useInstallation();
const receiver = await app.receiver();

/** For each type, the filters that the fan-out finds to select it. */
async function fanOut(filters: string[], types: string[]): Promise<string[][]> {
  const tenant_id = newTenant();
  const ids: string[] = [];
  for (const filter of filters) {
    ids.push((await app.endpoint(receiver.url, { tenant_id, event_types: ["other", filter], active: false })).id);
  }
  const { data } = await app.api.ok("POST", BATCH, { events: types.map((type) => sampleEvent(tenant_id, { type })) });
  return data.map(({ deliveries }: Json) =>
    filters.filter((_, index) => deliveries.some(({ endpoint_id }: Json) => endpoint_id === ids[index])),
  );
}

test("a star at either end of a filter stands for any text", async () => {
  const expected = {
    "orders/create": ["orders/*"],
    orders: [],
    "orders/line.created": ["orders/*", "*.created"],
    "user.created.late": [],
    created: [],
    "invoice.line.added": ["*.line.*"],
    "Push Hook": ["Push Hook", "* Hook"],
    user_added: ["user_*"],
  };
  const filters = ["orders/*", "*.created", "*.line.*", "Push Hook", "* Hook", "user_*"];
  expect(await fanOut(filters, Object.keys(expected))).toEqual(Object.values(expected));
});

test("the pages explain filters as the fan-out applies them", async () => {
  const sample = (pattern: RegExp, schema: typeof eventTypeSchema, numRuns: number) =>
    fc.sample(
      fc.stringMatching(pattern).filter((text) => schema.safeParse(text).success),
      { seed: 1, numRuns },
    );
  const filters = [...new Set(["*", ...sample(/^\*?[aA_./ ]{1,3}\*?$/, eventTypeFilterSchema, 30)])];
  const types = sample(/^[aA_./ ]{1,5}$/, eventTypeSchema, 200);
  const explained = types.map((type) =>
    filters.filter((filter) => !excludedBy({ event_types: [filter], channels: [] }, { type, channels: [] })),
  );
  expect(await fanOut(filters, types)).toEqual(explained);
});

test("the pages explain channels as the fan-out applies them", async () => {
  const tenant_id = newTenant();
  const sets = [[], ["a"], ["A"], ["a", "b"]];
  const endpoints: Json[] = [];
  for (const channels of sets) endpoints.push(await app.endpoint(receiver.url, { tenant_id, channels, active: false }));
  const events = sets.map((channels) => ({ ...sampleEvent(tenant_id), channels }));
  const { data } = await app.api.ok("POST", BATCH, { events });
  expect(data.map(({ deliveries }: Json) => deliveries.map(({ endpoint_id }: Json) => endpoint_id).sort())).toEqual(
    events.map((event) => idsOf(endpoints.filter((endpoint) => !excludedBy(endpoint, event))).sort()),
  );
});

test("a type with a space is catalogued, published from SQL, sent in a header and found", async () => {
  await app.api.ok("POST", "/v1/event-types", { name: "Push Hook" });
  expect(await app.api.ok("GET", "/v1/event-types/Push%20Hook")).toMatchObject({ name: "Push Hook" });
  const policy = await app.policy({ headers: { type: "X-Event" } });
  const { tenant_id } = await app.endpoint(receiver.url, { policy, event_types: ["Push *"] });
  const id = await (await connectAs(await publishingRole(app))).publish(tenant_id, { type: "Push Hook" });
  expect((await receiver.waitForRequests(1))[0]?.headers["x-event"]).toBe("Push Hook");
  expect(idsOf(await app.api.all(`${EVENTS}?tenant_id=${tenant_id}&type=Push+Hook`))).toEqual([id]);
});

test("Svix's API takes the same types and filters", async () => {
  const path = `/api/v1/app/${(await app.api.ok("POST", "/api/v1/app", { name: "Shop" })).id}`;
  const target = await app.receiver();
  await app.api.ok("POST", "/api/v1/event-type", { name: "Tag Hook", description: "A tag was pushed" });
  expect(await app.api.ok("GET", "/api/v1/event-type/Tag%20Hook")).toMatchObject({ name: "Tag Hook" });
  await app.api.ok("POST", `${path}/endpoint`, { url: target.url, filterTypes: ["orders/*", "* Hook"] });
  const { id } = await app.api.ok("POST", `${path}/msg`, { eventType: "Tag Hook", payload: {} });
  await target.waitForRequests(1);
  expect(idsOf((await app.api.ok("GET", `${path}/msg?event_types=Tag%20Hook,other`)).data)).toEqual([id]);
});
