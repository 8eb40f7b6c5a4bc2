import { expect, test } from "vitest";
import { newIdempotencyKey, portalOf } from "@/e2e/support/furnished-tenant";
import { ENDPOINTS, newTenant, refusal, useInstallation } from "@/e2e/support/scenario";

// The canaries walk every route for what a portal can read. Here is what it can write.

const app = await useInstallation({ worker: false });
const url = "https://example.com/webhooks";
const metadata = { plan: "gold" };
const FORBIDDEN = [403, "forbidden"];

async function setUp() {
  const { id, tenant_id } = await app.endpoint(url, { metadata });
  return {
    tenant_id,
    portal: await portalOf(app, tenant_id),
    native: `${ENDPOINTS}/${id}`,
    svix: `/api/v1/app/${tenant_id}/endpoint/${id}`,
  };
}

test("a portal that sends metadata is refused alike, whether or not it guessed what is stored", async () => {
  const { tenant_id, portal, native, svix } = await setUp();
  for (const guess of [metadata, { plan: "free" }]) {
    const body = { url, description: "Changed", metadata: guess };
    expect(refusal(await portal.send("PATCH", native, body))).toEqual(FORBIDDEN);
    expect(refusal(await portal.send("POST", ENDPOINTS, { ...body, tenant_id }))).toEqual(FORBIDDEN);
    for (const [method, path] of [
      ["PATCH", svix],
      ["PUT", svix],
      ["PUT", `${svix}-new`],
    ] as const) {
      expect((await portal.send(method, path, body)).status, `${method} ${path}`).toBe(403);
    }
  }
  expect(await app.api.all(`${ENDPOINTS}?tenant_id=${tenant_id}`)).toMatchObject([{ description: "", metadata }]);
});

test.each([undefined, null, {}])("a portal's update with the metadata %j keeps what is stored", async (empty) => {
  const { portal, native, svix } = await setUp();
  for (const [method, path] of [
    ["PATCH", native],
    ["PATCH", svix],
    ["PUT", svix],
  ] as const) {
    const description = `${method} ${path}`;
    expect((await portal.ok(method, path, { url, description, metadata: empty })).metadata).toEqual({});
    expect(await app.api.ok("GET", native)).toMatchObject({ description, metadata });
  }
  expect((await app.api.ok("PUT", svix, { url, metadata: empty })).metadata).toEqual({});
});

test("a portal that repeats an admin's creation does not get its answer", async () => {
  const [body, key] = [{ tenant_id: newTenant(), url, metadata }, newIdempotencyKey()];
  await app.api.ok("POST", ENDPOINTS, body, key);
  const portal = await portalOf(app, body.tenant_id);
  expect(refusal(await portal.send("POST", ENDPOINTS, body, key))).toEqual(FORBIDDEN);
  const without = await portal.send("POST", ENDPOINTS, { ...body, metadata: {} }, key);
  expect(without.body.code).toBe("idempotency_conflict");
});
