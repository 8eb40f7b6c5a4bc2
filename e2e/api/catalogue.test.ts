import { expect, test } from "vitest";
import type { ApiClient } from "@/e2e/support/api-client";
import { portalOf } from "@/e2e/support/furnished-tenant";
import { newTenant, NOT_FOUND, refusal, useInstallation } from "@/e2e/support/scenario";

const app = await useInstallation({ worker: false });
const TYPES = "/v1/event-types";
const namesFor = async (client: ApiClient, filters: string) =>
  (await client.all(`${TYPES}?limit=1&${filters}`)).map(({ name }) => name);

test("an example keeps its bytes, through a repeat and a change of something else", async () => {
  const example = '{"z":1, "10":2,"n":1152921506151679042,"f":1.0,"a":"\\u0000\\ud800","schema":{ }}';
  const declare = (key: string) =>
    app.api.send("POST", TYPES, `{"name":"bytes/kept","example":${example}}`, { "idempotency-key": key });
  const answers = [
    await declare("one"),
    await declare("one"),
    await app.api.send("PATCH", `${TYPES}/bytes%2Fkept`, { description: "Kept" }),
    await app.api.send("GET", `${TYPES}/bytes%2Fkept`),
    await app.api.send("GET", TYPES),
  ];
  for (const { text } of answers) expect(text).toContain(`"example":${example}`);
  expect(refusal(await declare("two"))).toEqual([409, "event_type_exists"]);
  expect((await app.api.ok("PATCH", `${TYPES}/bytes%2Fkept`, { example: null })).example).toBeNull();
});

test("a tenant sees the declared types and its own", async () => {
  const [ours, theirs] = [newTenant(), newTenant()];
  await app.api.ok("POST", TYPES, { name: "seen.declared" });
  await app.publish(ours, { type: "seen.ours" });
  await app.publish(theirs, { type: "seen.theirs" });
  const portal = await portalOf(app, ours);
  expect(await namesFor(app.api, "q=SEEN.")).toEqual(["seen.declared", "seen.ours", "seen.theirs"]);
  expect(await namesFor(app.api, `q=seen.&tenant_id=${theirs}`)).toEqual(["seen.declared", "seen.theirs"]);
  expect(await namesFor(portal, "q=seen.")).toEqual(["seen.declared", "seen.ours"]);
  expect(await namesFor(portal, "q=seen_")).toEqual([]);
  expect(refusal(await portal.send("GET", `${TYPES}/seen.theirs`))).toEqual(NOT_FOUND);
});

test("describing a published type declares it, and deleting that leaves it listed", async () => {
  await app.publish(newTenant(), { type: "used" });
  expect(await app.api.ok("PATCH", `${TYPES}/used`, { description: "Used" })).toMatchObject({ declared: true });
  await app.api.ok("DELETE", `${TYPES}/used`);
  expect(await app.api.ok("GET", `${TYPES}/used`)).toMatchObject({ declared: false, description: "" });
  expect(refusal(await app.api.send("PATCH", `${TYPES}/unknown`, {}))).toEqual(NOT_FOUND);
});
