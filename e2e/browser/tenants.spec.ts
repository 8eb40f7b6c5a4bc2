import { expect, expectAccessible, readClipboard, test } from "./support/fixtures";

const MARKUP = "<b>Andes</b> & <script>alert(1)</script>";
const ID = "andes/eu?#1";

test("an operator finds a tenant, renames it, opens its portal and erases it", async ({
  dashboard: page,
  site,
  expectRefusals,
}) => {
  expectRefusals(422);
  await site.startWorker();
  await page.goto("/tenants");
  await expect(page.getByRole("heading", { name: "No tenants yet" })).toBeVisible();
  await site.endpoint(200);
  const { receiver } = await site.endpoint(500, { tenant_id: ID });
  await site.publish("invoice.paid");
  await site.publish("invoice.paid", { tenant: ID });
  await expect(page.getByRole("row", { name: /acme/ })).toContainText("Healthy");
  await expect(page.getByRole("row", { name: /andes/ })).toContainText("Failing");
  await expectAccessible(page);

  await page.getByRole("searchbox").fill("nobody");
  await expect(page.getByRole("heading", { name: "No tenant matches" })).toBeVisible();
  await page.getByRole("searchbox").fill("ANDES");
  await page.getByRole("button", { name: ID }).press("Enter");
  await expect(page.getByRole("row", { name: /acme/ })).toBeHidden();
  await expect(page.getByRole("dialog", { name: ID })).toContainText(receiver.url);
  const log = `/deliveries?${new URLSearchParams({ tenant_id: ID })}`;
  await expect(page.getByRole("dialog").getByRole("link", { name: "Deliveries" })).toHaveAttribute("href", log);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Rename" }).click();
  const name = page.getByRole("textbox", { name: "Name", exact: true });
  await name.fill("  ");
  await name.press("Enter");
  await expect(name).toHaveAttribute("aria-invalid", "true");
  await name.fill(MARKUP);
  await name.press("Enter");
  await expect(page.getByRole("row", { name: MARKUP })).toBeVisible();

  await page.getByRole("button", { name: "Open portal" }).click();
  await page.getByRole("radio", { name: /Read-only/ }).check();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Create link" }).click();
  await page.getByRole("button", { name: "Copy link" }).click();
  const open = page.getByRole("link", { name: "Open in a new tab" });
  await expect(open).toHaveAttribute("href", await readClipboard(page));
  const [portal] = await Promise.all([page.context().waitForEvent("page"), open.click()]);
  await expect(portal.getByRole("banner")).toContainText(MARKUP);
  await expect(portal.getByText("Read-only.")).toBeVisible();
  await page.bringToFront();
  await page.getByRole("button", { name: "Done" }).click();

  await page.getByRole("button", { name: "Erase tenant" }).click();
  const confirmation = page.getByLabel(`type its id: ${ID}`);
  await confirmation.fill("acme");
  await confirmation.press("Enter");
  await expect(confirmation).toHaveAccessibleDescription("That is not the id of this tenant.");
  await expectAccessible(page);
  expect(await site.api.all("/v1/tenants")).toHaveLength(2);
  await confirmation.fill(ID);
  await confirmation.press("Enter");
  await expect(page.getByRole("heading", { name: "No tenant matches" })).toBeVisible();
  expect(await site.api.all("/v1/tenants")).toMatchObject([{ id: "acme" }]);
  await portal.bringToFront();
  await expect(portal.getByRole("heading", { name: "This link has expired" })).toBeVisible();
});
