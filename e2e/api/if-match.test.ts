import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { ENDPOINTS, invalid, newTenant, POLICIES, refusal, times, useInstallation } from "@/e2e/support/scenario";

const app = await useInstallation();

const newEndpoint = async (fields?: object) =>
  `${ENDPOINTS}/${(await app.endpoint("https://receiver.test/hook", fields)).id}`;
const tagOf = async (path: string) => (await app.api.send("GET", path)).headers.get("etag") ?? "";

async function newEventType() {
  const name = `type.${randomUUID()}`;
  await app.api.ok("POST", "/v1/event-types", `{"name":"${name}","example":{"id":12345678901234567890}}`);
  return `/v1/event-types/${name}`;
}

async function newNamedTenant() {
  return `/v1/tenants/${(await app.api.ok("PUT", `/v1/tenants/${newTenant()}`, {})).id}`;
}

describe.each([
  ["an endpoint", "PATCH", newEndpoint, (n: number) => ({ description: `Edit ${n}` })],
  ["a policy", "PATCH", async () => `${POLICIES}/${await app.policy({})}`, (n: number) => ({ max_pending: n + 1 })],
  ["the portal's settings", "PATCH", async () => "/v1/portal-settings", () => ({ name: randomUUID() })],
  ["an event type", "PATCH", newEventType, (n: number) => ({ description: `Edit ${n}` })],
  ["a tenant", "PUT", newNamedTenant, (n: number) => ({ name: `Edit ${n}` })],
])("%s", (_name, method, create, edit) => {
  test("of several changes from one read, one is saved and the others get 412", async () => {
    const path = await create();
    const tag = await tagOf(path);
    expect(tag).toMatch(/^"[\w-]+"$/);
    const answers = await Promise.all(times(6, (n) => app.api.send(method, path, edit(n), { "if-match": tag })));
    const [saved, ...refused] = answers.sort((a, b) => a.status - b.status);
    expect(refused.map(refusal)).toEqual(times(5, () => [412, "precondition_failed"]));
    expect(await app.api.ok("GET", path)).toEqual(saved?.body);
    expect(await tagOf(path)).toBe(saved?.headers.get("etag"));
  });

  test("a tag counts in a list or as a proxy rewrote it, and none is needed", async () => {
    const path = await create();
    const spellings = [(tag: string) => `"other", ${tag}`, (tag: string) => `W/${tag}`, () => "*"];
    for (const [n, spell] of spellings.entries()) {
      await app.api.ok(method, path, edit(n), { "if-match": spell(await tagOf(path)) });
    }
    await app.api.ok(method, path, edit(9));
    for (const tag of ['"other"', '""', ""]) {
      expect((await app.api.send(method, path, edit(10), { "if-match": tag })).status).toBe(412);
    }
  });
});

test("an endpoint's tag follows its settings, and neither its traffic nor its policy's fields", async () => {
  const policy = await app.policy({});
  const path = await newEndpoint({ policy });
  const tag = await tagOf(path);
  await app.api.ok("PATCH", `${POLICIES}/${policy}`, { jitter: 0 });
  await app.api.ok("POST", `${path}/deactivate`, {});
  expect(await tagOf(`${path}?include_activity=true`)).toBe(tag);
});

test("a conditional rename makes no tenant", async () => {
  const path = `/v1/tenants/${newTenant()}`;
  expect((await app.api.send("PUT", path, { name: "Gone" }, { "if-match": "*" })).status).toBe(404);
  expect((await app.api.send("GET", path)).status).toBe(404);
});

test("the headers' version shows a change behind the masks, and an empty value is refused", async () => {
  const path = await newEndpoint({ headers: { Authorization: "Bearer one" } });
  const versionAfter = async (change: object) => (await app.api.ok("PATCH", path, change)).headers_version;
  const first = (await app.api.ok("GET", path)).headers_version;
  for (const blank of ["", " ", "\t"]) {
    const answer = await app.api.send("PATCH", path, { headers: { Authorization: blank } });
    expect(refusal(answer)).toEqual(invalid("headers.Authorization"));
  }
  expect(await versionAfter({ description: "Other", url: "https://receiver.test/moved" })).toBe(first);
  expect(await versionAfter({ headers: { Authorization: "Bearer two" } })).not.toBe(first);
  expect(await versionAfter({ url: "https://elsewhere.test/" })).toBeNull();
});
