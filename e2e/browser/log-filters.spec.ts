import { expect, expectAccessible, test } from "./support/fixtures";

test("several values are ticked, advanced filters wait to be asked for, and a panel hides none", async ({
  dashboard: page,
  site,
}) => {
  await site.startWorker();
  await site.endpoint(200, { event_types: ["invoice.*"] });
  await site.endpoint(500, { event_types: ["order.*"] });
  await site.publish("invoice.paid");
  await site.publish("order.created");
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.goto("/deliveries");
  const bar = page.getByRole("main").getByRole("search");
  const chip = (name: string) => bar.getByRole("button", { name, exact: true });
  const rows = page.locator("tbody tr");

  await chip("Status").click();
  await page.getByRole("checkbox", { name: "Delivered" }).check();
  await expect(page).toHaveURL("/deliveries?status=delivered");
  await expect(rows).toHaveText([/invoice/]);
  await page.getByRole("checkbox", { name: "Retrying" }).check();
  await expect(page).toHaveURL("/deliveries?status=delivered,retrying");
  await expect(rows).toHaveCount(2);
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await expect(chip("Error")).toBeHidden();
  await chip("More filters").click();
  await chip("Error").click();
  await page.getByRole("button", { name: "HTTP error" }).click();
  await expect(page).toHaveURL(/error=http_status/);
  await page.reload();
  await expect(chip("Error HTTP error")).toBeVisible();
  await expect(rows).toHaveText([/order/]);

  const before = await rows.boundingBox();
  await rows.click();
  const panel = await page.getByRole("dialog").boundingBox();
  expect((await rows.boundingBox())?.y).toBe(before?.y);
  for (const button of await bar.getByRole("button").all()) {
    const box = await button.boundingBox();
    expect(box!.x + box!.width).toBeLessThan(panel!.x);
  }
  await page.goBack();
  await page.goBack();
  await expect(rows).toHaveCount(2);
});
