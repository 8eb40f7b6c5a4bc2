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

test("what is left in the picker's box is saved, unless it may be a search, and a filter of no known type says so", async ({
  dashboard: page,
  site,
}) => {
  for (const name of ["invoice.paid", "invoice.voided"]) await site.api.ok("POST", "/v1/event-types", { name });
  const form = page.getByRole("dialog");
  const box = page.getByLabel("Event types");
  const stored = async () => (await site.api.all("/v1/webhook-endpoints"))[0]?.event_types;
  await page.goto("/endpoints?new=true&tenant_id=acme");

  await box.fill("invoice.pa");
  await form.getByLabel("URL", { exact: true }).fill("https://receiver.test/hook");
  await expect(form.getByText("Every event type")).toBeVisible();
  await form.getByRole("button", { name: "Create endpoint" }).click();
  await expect(box).toBeFocused();
  await expect(box).toHaveAccessibleDescription(/“invoice.pa” is not in the list yet/);

  await box.fill("user_created");
  await expect(form.getByText("user_created matches no known event type")).toBeVisible();
  await form.getByRole("button", { name: "Create endpoint" }).click();
  await expect.poll(stored).toEqual(["user_created"]);

  await page.getByLabel("Sections of this endpoint").getByRole("link", { name: "Settings" }).click();
  const general = page.getByRole("region", { name: "General" });
  await general.getByRole("button", { name: "Remove user_created" }).click();
  await box.fill("invoice.paid");
  await box.press("Enter");
  await box.fill("invoice.voided");
  await general.getByRole("button", { name: "Save" }).click();
  await expect.poll(stored).toEqual(["invoice.paid", "invoice.voided"]);

  // A search that has found its type is no filter.
  await box.fill("invoice.vo");
  await general.getByRole("checkbox", { name: "invoice.voided" }).uncheck();
  await general.getByRole("button", { name: "Save" }).click();
  await expect.poll(stored).toEqual(["invoice.paid"]);
});
