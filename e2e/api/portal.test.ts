import { expect, test } from "vitest";
import { portalOf } from "@/e2e/support/furnished-tenant";
import { ENDPOINTS, idsOf, invalid, newTenant, query, refusal, useInstallation } from "@/e2e/support/scenario";

const app = await useInstallation({ worker: false });
const SETTINGS = "/v1/portal-settings";
const open = (tenant: string, fields = {}) => app.api.ok("POST", `/v1/tenants/${tenant}/portal-sessions`, fields);
const refusalFor = async (token: string) => (await app.as(token).send("GET", "/v1/me")).body;
const statusFor = async (token: string) => (await app.as(token).send("GET", "/v1/me")).status;

test("a session has its token in the link's fragment, and ends when it says", async () => {
  const tenant = newTenant();
  const start = Date.now();
  const { id, url, token, expires_at } = await open(tenant, { expires_in_seconds: 600, locale: "es" });
  expect(url).toBe(`${app.url}/portal#token=${token}&locale=es`);
  expect(Date.parse(expires_at) - 600_000).toSatisfy((opened: number) => opened >= start && opened <= Date.now());
  expect(await app.as(token).ok("GET", "/v1/me")).toMatchObject({ tenant_id: tenant, expires_at });
  await query(app, "update chasqui.api_key set expires_at = now() - interval '1 second' where id = $1", id);
  expect(await refusalFor(token)).toMatchObject({ status: 401, code: "unauthorized", reason: "expired" });
  await query(app, "delete from chasqui.api_key where id = $1", id);
  expect(await statusFor(token)).toBe(401);
  expect(await refusalFor(token)).not.toHaveProperty("reason");
});

test("a session is not listed as a key, but is revoked like one, alone", async () => {
  const tenant = newTenant();
  const [first, second] = [await open(tenant), await open(tenant)];
  expect(await app.api.all(`/v1/api-keys?tenant_id=${tenant}`)).toEqual([]);
  await app.api.ok("DELETE", `/v1/api-keys/${first.id}`);
  expect([await statusFor(first.token), await statusFor(second.token)]).toEqual([401, 200]);
  expect(await refusalFor(first.token)).toMatchObject({ code: "unauthorized", reason: "revoked" });
});

test("the audit log names the session's user, and filters by action, target and time", async () => {
  const tenant_id = newTenant();
  const session = await open(tenant_id, { actor: "Billing clerk" });
  const portal = app.as(session.token);
  const { id } = await portal.ok("POST", ENDPOINTS, { tenant_id, url: "http://127.0.0.1/" });
  await portal.ok("GET", `${ENDPOINTS}/${id}/secret`);
  await portal.ok("POST", `${ENDPOINTS}/${id}/deactivate`, { reason: "Moving" });
  const log = (filters = "") => app.api.all(`/v1/audit-log?tenant_id=${tenant_id}&limit=3&${filters}`);
  const actor = { type: "portal", id: session.id, name: "Billing clerk" };
  const entries = await log();
  expect(entries).toMatchObject([
    { action: "endpoint.deactivated", actor, target_id: id, reason: "Moving" },
    { action: "secret.revealed", actor, target_id: id },
    { action: "endpoint.created", actor, target_id: id },
    { action: "portal.opened", actor: { type: "api_key" }, target_id: session.id },
  ]);
  expect(await log("action=secret.revealed")).toEqual([entries[1]]);
  expect(await log(`target_id=${id}`)).toEqual(entries.slice(0, 3));
  const edge = entries[1].created_at;
  expect(idsOf(await log(`since=${edge}`))).toEqual(idsOf(entries.filter((entry) => entry.created_at >= edge)));
  expect(idsOf(await log(`until=${edge}`))).toEqual(idsOf(entries.filter((entry) => entry.created_at < edge)));
});

test("settings change field by field, and a tenant sees the branding alone", async () => {
  const logo = "data:image/png;base64,AAAA";
  const origins = [" HTTPS://App.Example.com/ ", "https://app.example.com:443", "https://*.example.com"];
  await app.api.ok("PATCH", SETTINGS, { name: "Example", color: "#AA00FF", logo, origins });
  const branding = { name: "Example", color: "#aa00ff", logo: null };
  expect(await app.api.ok("PATCH", SETTINGS, { logo: null })).toEqual({
    ...branding,
    origins: ["https://app.example.com", "https://*.example.com"],
  });
  expect(await (await portalOf(app, newTenant())).ok("GET", "/v1/branding")).toEqual(branding);
});

test.each([
  ["origins[0]", { origins: ["https://example.com; script-src *"] }],
  ["origins[0]", { origins: ["https://example.com/path"] }],
  ["origins[0]", { origins: ["*"] }],
  ["color", { color: "red;}" }],
  ["logo", { logo: "https://example.com/logo.png" }],
])("%s is refused in %j", async (field, body) => {
  expect(refusal(await app.api.send("PATCH", SETTINGS, body))).toEqual(invalid(field));
});
