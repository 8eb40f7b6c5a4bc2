import { expect, expectAccessible, readClipboard, test } from "./support/fixtures";

const ENDPOINTS = "/v1/webhook-endpoints";

test("what a viewer copies from a delivery holds no token of its URL", async ({ site, signInAs }) => {
  const { id, receiver } = await site.endpoint(404);
  await site.api.ok("PATCH", `${ENDPOINTS}/${id}`, { url: `${receiver.url}/hooks/q7ZkP2mXv9RtL4cWb8NyH3sD?sig=abc` });
  await site.startWorker();
  const { deliveries } = await site.publish("invoice.paid");
  await signInAs("admin");
  const page = await signInAs("viewer");
  await page.goto(`/deliveries?delivery=${deliveries[0].id}`);
  await page.getByRole("tab", { name: "Request" }).first().click();
  for (const [name, blank] of Object.entries({ "Copy as curl": "FILL_IN", "Copy summary": "***" })) {
    await page.evaluate(() => navigator.clipboard.writeText(""));
    await page.getByRole("button", { name }).first().click();
    await expect.poll(() => readClipboard(page)).toContain(`${receiver.url}/hooks/${blank}?sig=${blank}`);
  }
});

test("a portal shows no metadata, stops pending work for a new password, and refuses the leaked secret", async ({
  site,
  openPortal,
  expectRefusals,
}) => {
  const metadata = { plan: "gold" };
  const url = "https://user:old@example.com/webhooks";
  const { id, secret } = await site.api.ok("POST", ENDPOINTS, { tenant_id: "acme", url, metadata });
  const { deliveries } = await site.publish("invoice.paid");
  const page = await openPortal();
  const dialog = page.getByRole("dialog");

  await page.goto(`/portal/endpoints/${id}?tab=settings`);
  await expect(page.getByRole("region", { name: "Limits" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Metadata" })).toHaveCount(0);
  await page.getByRole("region", { name: "URL" }).getByRole("button").click();
  await expect(dialog.getByRole("textbox")).toHaveValue("https://***:***@example.com/webhooks");
  await dialog.getByRole("textbox").fill("https://***:new@example.com/webhooks");
  await dialog.getByRole("group", { name: "1 pending delivery" }).getByLabel("Stop them").check();
  await dialog.getByRole("button", { name: "Change URL" }).click();
  await expect(dialog).toBeHidden();
  expect(await site.api.ok("GET", `/v1/deliveries/${deliveries[0].id}`)).toMatchObject({ reason: "url_changed" });
  expect(await site.api.ok("GET", `${ENDPOINTS}/${id}`)).toMatchObject({ metadata });

  expectRefusals(422);
  await page.goto(`/portal/endpoints/${id}?tab=secret`);
  await page.getByRole("button", { name: "Rotate", exact: true }).click();
  await dialog.getByLabel("It leaked: revoke now").check();
  await dialog.getByLabel("Your own secret").fill(secret);
  await dialog.getByRole("button", { name: "Rotate and revoke" }).click();
  await expect(dialog.getByLabel("Your own secret")).toHaveAccessibleDescription(/This secret is in use already/);
  await expectAccessible(page);
});
