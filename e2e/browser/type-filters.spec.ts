import { expect, expectAccessible, test } from "./support/fixtures";

test("the picker takes types with spaces, and filters with a star at either end", async ({ dashboard: page, site }) => {
  await site.api.ok("POST", "/v1/event-types", { name: "orders/create" });
  await page.goto("/endpoints");
  await page.getByRole("button", { name: "New endpoint" }).click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Tenant", { exact: true }).fill("acme");
  await form.getByLabel("URL", { exact: true }).fill("https://receiver.test/hook");
  await form.getByRole("checkbox", { name: "orders/*" }).check();
  await form.getByLabel("Event types").fill("Push Hook, *.created");
  await page.keyboard.press("Enter");
  await expectAccessible(page);
  await form.getByRole("button", { name: "Create endpoint" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("https://receiver.test/hook");
  const event_types = ["orders/*", "Push Hook", "*.created"];
  expect(await site.api.all("/v1/webhook-endpoints")).toMatchObject([{ event_types }]);
});
