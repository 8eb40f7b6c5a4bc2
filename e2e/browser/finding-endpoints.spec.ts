import { expect, expectAccessible, test } from "./support/fixtures";

test("endpoints are found by policy, state, health and id, and a deleted one leads to its history", async ({
  dashboard: page,
  site,
  expectRefusals,
}) => {
  await site.endpoint(200, { description: "Plain" });
  await site.endpoint(200, { description: "Resting", policy: "pruff", active: false });
  const { id } = await site.endpoint(200, { description: "Facturación", policy: "pruff" });
  await site.publish("invoice.paid");
  const rows = page.getByRole("row").filter({ hasText: "/webhooks" });
  const choose = async (chip: string, option: string) => {
    await page.getByRole("search").getByRole("button", { name: chip, exact: true }).click();
    await page.getByRole("dialog", { name: chip }).getByRole("button", { name: option, exact: true }).click();
  };

  await page.goto("/policies?policy=pruff");
  await page.getByRole("link", { name: "See the endpoints that use it" }).click();
  await expect(rows).toHaveText([/Facturación/, /Resting/]);
  await choose("State", "Inactive");
  await expect(rows).toHaveText([/Resting/]);
  await expectAccessible(page);
  await choose("Health", "Failing");
  await expect(page).toHaveURL(/policy=pruff&active=false&health=failing/);
  await page.getByRole("button", { name: "Clear filters" }).click();
  await choose("Policy", "standard");
  await expect(rows).toHaveText([/Plain/]);
  await page.goto(`/endpoints?q=${id}`);
  await expect(rows).toHaveText([/Facturación/]);

  expectRefusals(404);
  await site.api.ok("DELETE", `/v1/webhook-endpoints/${id}`);
  await page.goto(`/endpoints/${id}`);
  await page.getByRole("link", { name: "See its deliveries" }).click();
  await expect(page.getByRole("row").filter({ hasText: "invoice.paid" })).toHaveCount(1);
});
