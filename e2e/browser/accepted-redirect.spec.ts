import { expect, expectAccessible, test } from "./support/fixtures";

test("an operator makes a policy that accepts redirects, and a 302 is delivered", async ({ dashboard: page, site }) => {
  await site.startWorker();
  await page.goto("/policies");
  await page.getByRole("button", { name: "New policy" }).click();
  const editor = page.getByRole("dialog", { name: "New policy" });
  await editor.getByLabel("Name", { exact: true }).fill("scripts");
  await editor.getByLabel("Redirects", { exact: true }).selectOption({ label: "302 and 303 are successes" });
  await editor.getByRole("button", { name: "Create policy" }).click();
  await expect(editor).toBeHidden();
  await expect(page.getByText("302 and 303 are successes")).toBeVisible();
  await expectAccessible(page);

  await site.endpoint(302, { policy: "scripts" });
  await site.publish("invoice.paid");
  await page.goto("/deliveries");
  await expect(page.getByRole("row", { name: /invoice\.paid/ })).toContainText(/Delivered.*302/);
});
