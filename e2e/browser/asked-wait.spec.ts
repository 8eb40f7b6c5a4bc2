import { expect, expectAccessible, test } from "./support/fixtures";

test("the pages say until when the receiver asked us to wait, and the wait can be cut short", async ({
  site,
  openPortal,
}) => {
  const { receiver } = await site.endpoint((_, response) => response.writeHead(429, { "Retry-After": "1800" }).end());
  await site.startWorker();
  const told = await site.publish("invoice.paid");
  await expect.poll(async () => (await site.api.all("/v1/deliveries?status=retrying")).length).toBe(1);
  const behind = await site.publish("invoice.voided");

  const page = await openPortal();
  await page.getByRole("link", { name: "Deliveries", exact: true }).click();
  const panel = page.getByRole("dialog");
  for (const { type } of [told, behind]) {
    await page.getByRole("row", { name: new RegExp(type) }).click();
    await expect(panel).toContainText(/The receiver asked us to wait until .*\d:\d\d.*uses no attempt/);
    await expect(panel.getByRole("listitem").first()).toContainText(/Waiting as the receiver asked.*in (29|30) min/);
    await expect(panel.getByRole("button", { name: "Retry now" })).toBeVisible();
    await expectAccessible(page);
    await page.keyboard.press("Escape");
  }

  await page.getByRole("link", { name: "Endpoints", exact: true }).click();
  await expect(page.getByRole("row", { name: /Active.*Asked to wait/ })).toBeVisible();
  await page.locator("tbody").getByRole("link").click();
  const main = page.getByRole("main");
  await expect(main).toContainText(/The receiver asked us to wait until .*\(in (29|30) min/);
  await expectAccessible(page);

  receiver.respondWith(200);
  await page.getByRole("button", { name: "Resume now" }).click();
  await expect(main).toContainText("0 pending");
  await expect(main).not.toContainText("asked us to wait");
  expect(receiver.requests).toHaveLength(3);
});
