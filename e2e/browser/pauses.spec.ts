import { createApiClient } from "@/e2e/support/api-client";
import { newIdempotencyKey } from "@/e2e/support/furnished-tenant";
import { expect, expectAccessible, OPERATOR, test } from "./support/fixtures";

test("an operator pauses everything, sees it on every page above customers' pauses, and resumes", async ({
  site,
  dashboard: page,
}) => {
  const { receiver } = await site.endpoint();
  const { key } = await site.api.ok("POST", "/v1/api-keys", { name: "Theirs", scope: "admin", tenant_id: "other" });
  for (const reason of ["Moving house", "New firewall", "Upgrade"]) {
    const { id } = await site.endpoint(200, { tenant_id: "other" });
    await createApiClient(site.url, key).ok("POST", "/v1/pauses", { endpoint_id: id, reason });
  }
  await site.startWorker();
  const banner = page.getByRole("region", { name: "Pauses" });
  const dialog = page.getByRole("dialog");

  await page.goto("/endpoints");
  await page.getByRole("button", { name: "Pause all" }).click();
  await page.getByLabel("Reason").fill("Bad <b>deploy</b>");
  await page.keyboard.press("Enter");
  await expect(banner).toContainText(`by ${OPERATOR.name}: Bad <b>deploy</b>`);
  await expect(banner).toContainText("3 pauses by customers");
  await expect(page.getByRole("cell", { name: "Paused", exact: true })).toHaveCount(4);
  await expectAccessible(page);

  const event = await site.publish("invoice.paid");
  await page.goto(`/deliveries?delivery=${event.deliveries[0].id}`);
  await expect(page.getByText("Held because the operator has paused deliveries.")).toBeVisible();
  await expect(banner).toContainText("All deliveries are paused. 1 held");
  await page.keyboard.press("Escape");

  await banner.getByRole("button", { name: "See all pauses" }).click();
  await expect(dialog.getByRole("listitem")).toHaveText([/Bad/, /Upgrade/, /New firewall/, /Moving house/]);
  await dialog.getByRole("button", { name: "Resume" }).last().click();
  await expect(dialog).toContainText("Nothing goes out yet, because another pause covers");
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await dialog.getByRole("button", { name: "Resume" }).first().click();
  await expect(dialog).toContainText("Up to 1 delivery goes out.");
  expect(receiver.requests).toHaveLength(0);
  await page.getByRole("dialog", { name: "Resume all deliveries" }).getByRole("button", { name: "Resume" }).click();
  await expect(dialog.getByRole("listitem")).toHaveCount(3);
  await expect.poll(() => receiver.requests.length).toBe(1);
});

test("a customer pauses rather than deactivates, and cannot read or lift the operator's pause", async ({
  site,
  page,
  openPortal,
}) => {
  const { id, receiver } = await site.endpoint();
  await site.startWorker();
  const banner = page.getByRole("region", { name: "Pauses" });
  const dialog = page.getByRole("dialog");

  await page.setViewportSize({ width: 375, height: 700 });
  await openPortal();
  await page.goto(`/portal/endpoints/${id}`);
  await page.getByRole("button", { name: "Deactivate" }).click();
  await expect(dialog).toContainText("They are recorded as skipped");
  await expect(dialog.getByRole("button", { name: "Pause instead" })).toBeInViewport();
  await dialog.getByRole("button", { name: "Pause instead" }).click();
  await expect(dialog).toContainText("They are held, and sent when you resume.");
  await dialog.getByLabel("Reason").fill("Maintenance");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Pause", exact: true }).click();
  await expect(banner).toContainText("Maintenance");

  await site.publish("invoice.paid");
  const pause = await site.api.ok("POST", "/v1/pauses", { tenant_id: "acme", reason: "Unpaid bill" });
  await page.reload();
  await expect(banner).toContainText(/The operator has paused your deliveries\..*Nothing is lost.*Maintenance/);
  await expect(page.locator("body")).not.toContainText("Unpaid bill");
  await banner.getByRole("button", { name: "Resume" }).click();
  await expect(dialog).toContainText("Nothing goes out yet");
  await dialog.getByRole("button", { name: "Resume" }).click();
  await expect(page.getByRole("button", { name: "Resume" })).toHaveCount(0);
  expect(receiver.requests).toHaveLength(0);

  await site.api.ok("DELETE", `/v1/pauses/${pause.id}`);
  await expect.poll(() => receiver.requests.length).toBe(1);
});

test("a tenant is paused from its panel, and Resume warns of a cancellation that is still running", async ({
  site,
  dashboard: page,
}) => {
  await site.endpoint();
  await site.publish("invoice.paid");
  await page.goto("/tenants?tenant=acme");
  await page.getByRole("button", { name: "Pause deliveries" }).click();
  await page.getByLabel("Reason").fill("Wrong totals");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Pauses" })).toContainText("Deliveries to acme are paused.");

  // With no worker, it stays running.
  const cancellation = { action: "cancel", filter: { type: "invoice.paid" }, reason: "Wrong totals" };
  const { id } = await site.api.ok("POST", "/v1/bulk-operations", cancellation, newIdempotencyKey());
  await page.getByRole("button", { name: "Resume deliveries" }).click();
  await expect(page.getByText("Resuming finishes it first")).toBeVisible();
  await page.getByRole("link", { name: "See its progress" }).click();
  await expect(page).toHaveURL(`/operations?operation=${id}`);
});
