import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { codeBlocksOf } from "@/e2e/manual/page";
import type { Json } from "@/e2e/support/api-client";
import { ADMIN_KEY } from "@/e2e/support/installation";
import { ENDPOINTS, useInstallation } from "@/e2e/support/scenario";
import { clientOf, SDKS } from "./sdks";

// Another installation stands in for Svix.
const [old, app] = await Promise.all([useInstallation({ worker: false }), useInstallation()]);
const [sendingScript = "", copyingScript = ""] = codeBlocksOf("docs/svix.md", "js");
const env = { ...process.env, SVIX_KEY: ADMIN_KEY, CHASQUI_URL: app.url, CHASQUI_KEY: ADMIN_KEY };

function run(script: string, name: string, SVIX_URL = old.url) {
  const source = script.replace('"svix"', `"${name}"`);
  return promisify(execFile)(process.execPath, ["--input-type=module", "-e", source], { env: { ...env, SVIX_URL } });
}

test("the manual's scripts copy an endpoint once, whichever SDK runs them, and its old secret verifies", async () => {
  const [sdk] = SDKS;
  const [from, to, receiver] = [clientOf(sdk, old), clientOf(sdk, app), await app.receiver()];
  await from.eventType.create({ name: "invoice.paid", description: "Paid", schemas: { 1: { type: "object" } } });
  await from.application.create({ name: "Acme Inc.", uid: "acme", metadata: { plan: "pro" } });
  const fields = { url: `${receiver.url}/hook`, filterTypes: ["invoice.paid"], throttleRate: 9 };
  const { id } = await from.endpoint.create("acme", { ...fields, headers: { Authorization: "Bearer a" } });

  for (const { name } of SDKS) {
    expect((await run(copyingScript, name)).stderr).toBe(`acme/${id} needs these headers set again: Authorization\n`);
  }
  expect(await app.api.all(ENDPOINTS)).toHaveLength(1);
  expect(await to.endpoint.get("acme", id)).toMatchObject(fields);
  expect(await to.application.get("acme")).toMatchObject({ name: "Acme Inc.", metadata: { plan: "pro" } });
  expect((await to.eventType.get("invoice.paid")).schemas).toEqual({ 1: { type: "object" } });

  await run(sendingScript, sdk.name);
  const [{ body, headers }]: Json = await receiver.waitForRequests(1);
  const { key } = await from.endpoint.getSecret("acme", id);
  expect(new sdk.library.Webhook(key).verify(body, headers)).toEqual({ total: 10 });
});

test.each([
  ["svix", "rateLimit"],
  ["svix-2", "throttleRate"],
])("with %s, the script names an application's %s", async (name, field) => {
  // The script lists event types, applications, and then the application's endpoints.
  const lists = [[], [{ id: "app_limited", name: "Limited", metadata: {}, [field]: 30 }], []];
  const source = await old.receiver((_request, response) =>
    response.end(JSON.stringify({ data: lists.shift(), done: true })),
  );
  expect((await run(copyingScript, name, source.url)).stderr).toBe(
    "app_limited needs its limit of 30 a second set on its endpoints\n",
  );
});
