import { expect, expectAccessible, test } from "./support/fixtures";

const batchOf = (count: number, tenant_id: string, type: string) => ({
  events: Array.from({ length: count }, () => ({ tenant_id, type, payload: {} })),
});

test("an operator withdraws all that a filter matches, once though the answer is lost, and undoes it", async ({
  dashboard: page,
  site,
  expectRefusals,
}) => {
  expectRefusals(422, "ERR_FAILED");
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");
  const [acme, globex] = [await site.endpoint(), await site.endpoint(200, { tenant_id: "globex" })];
  const pause = await site.api.ok("POST", "/v1/pauses", { reason: "Bad deploy" });
  await site.api.ok("POST", "/v1/webhook-events/batch", batchOf(50, "acme", "invoice.garbled"));
  await site.api.ok("POST", "/v1/webhook-events/batch", batchOf(5, "globex", "invoice.garbled"));
  const good = await site.publish("invoice.paid");

  // More match than the page shows, and the count follows the log.
  await page.goto("/deliveries?type=invoice.garbled");
  await expect(button("Act on these 55")).toBeVisible();
  await site.publish("invoice.garbled", { tenant: "globex" });
  await button("Act on these 56").click();
  await expect(dialog.getByRole("radio", { name: /^Replay/ })).toBeChecked();
  await expect(dialog).toContainText("Left out: 56 already on the way.");
  await expect(button("Nothing to replay")).toBeDisabled();
  await dialog.getByLabel("Withdraw events").check();
  await button("Withdraw 56 events").click();
  await expect(dialog.getByLabel("Reason")).toHaveAttribute("aria-invalid", "true");
  await expect(dialog.getByRole("table", { name: "By tenant" }).getByRole("row")).toHaveText(["acme50", "globex6"]);
  await expectAccessible(page);

  let isLost = false;
  await page.route("**/v1/bulk-operations", async (route) => {
    if (isLost || route.request().postDataJSON()?.dry_run) return route.fallback();
    isLost = true;
    await route.fetch();
    await route.abort();
  });
  await dialog.getByLabel("Reason").fill("<b>Garbage</b>");
  await button("Withdraw 56 events").dblclick();
  await expect(dialog).toContainText("The server did not answer.");
  await button("Withdraw 56 events").click();
  await expect(dialog).toContainText("Withdrew 0 of 56");
  await site.startWorker();
  await expect(dialog).toContainText("The events of 56 deliveries were withdrawn");
  await site.api.ok("DELETE", `/v1/pauses/${pause.id}`);
  await expect.poll(() => acme.receiver.requests.map(({ headers }) => headers["webhook-id"])).toEqual([good.id]);
  expect(globex.receiver.requests).toEqual([]);

  await dialog.getByRole("link", { name: "Follow it in Operations" }).click();
  await expect(page.getByRole("table", { name: "Operations" }).locator("tbody tr")).toHaveText([
    /Finished.*Withdraw events.*<b>Garbage<\/b>.*56 of 56/,
  ]);
  await expect(dialog).toContainText(/Event type invoice.garbled.*On-call operator/);
  await expectAccessible(page);
  await button("Undo withdrawal").click();
  const undo = page.getByRole("dialog", { name: "Undo this withdrawal?" });
  await undo.getByLabel("Reason").fill("They were fine");
  await undo.getByLabel("Reason").press("Enter");
  await expect(undo).toBeHidden();
  await expect(button("Undo withdrawal")).toBeHidden();
  await page.getByRole("link", { name: "56 not delivered" }).click();
  await expect(button("Act on these 56")).toBeVisible();
});

test("a customer on a phone replays ticked rows while the log grows, and a read-only one can only look", async ({
  page,
  site,
  openPortal,
}) => {
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");
  const boxes = page.locator("tbody").getByRole("checkbox");
  await site.api.ok("POST", "/v1/delivery-policies", { name: "once", retry: { delays_seconds: [] }, adaptive: false });
  const { receiver } = await site.endpoint(401, { policy: "once" });
  await site.startWorker();
  await site.api.ok("POST", "/v1/webhook-events/batch", batchOf(4, "acme", "invoice.paid"));
  await expect.poll(async () => (await site.api.all("/v1/deliveries?status=failed")).length).toBe(4);
  const [first, ...others] = (await site.api.all("/v1/deliveries")).slice(0, 3).map(({ event_id }) => event_id);
  receiver.respondWith(({ headers }, response) =>
    response.writeHead(headers["webhook-id"] === first ? 401 : 200).end(),
  );

  await page.setViewportSize({ width: 375, height: 700 });
  await openPortal();
  await page.getByRole("link", { name: "Deliveries", exact: true }).click();
  await page.getByLabel("Tick all on screen").check();
  await expect(button("Act on these 4")).toBeVisible();
  await button("Untick all").click();
  await boxes.nth(2).click();
  await boxes.nth(0).click({ modifiers: ["Shift"] });
  await expect(button("Act on these 3")).toBeVisible();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Space");
  await expect(boxes.nth(1)).not.toBeChecked();
  await page.keyboard.press("Space");
  await site.publish("invoice.voided");
  await button("1 new").click();
  await expect(boxes).toHaveCount(5);
  await expect(boxes.first()).not.toBeChecked();
  await expectAccessible(page);

  await button("Act on these 3").click();
  await expect(dialog.getByRole("radio")).toHaveCount(1);
  await dialog.getByLabel("Reason").fill("Fixed the receiver");
  await button("Replay 3 deliveries").click();
  await expect(dialog).toContainText("1 of 3 was not delivered");
  await expect(dialog).toContainText("1 delivery: The receiver refused the request with 401");
  expect(
    receiver.requests
      .slice(5)
      .map(({ headers }) => headers["webhook-id"])
      .sort(),
  ).toEqual([first, ...others].sort());
  await dialog.getByRole("link", { name: "2 delivered" }).click();
  await expect(boxes).toHaveCount(2);
  await expect(button("Act on these 2")).toBeVisible();

  await page.goto("about:blank");
  await openPortal({ read_only: true });
  await page.getByRole("link", { name: "Operations", exact: true }).click();
  await page.getByRole("link", { name: "Replay", exact: true }).click();
  await dialog.getByRole("link", { name: "1 failed" }).click();
  await expect(page.getByRole("table", { name: "Deliveries" }).locator("tbody tr")).toHaveCount(1);
  await expect(page.getByRole("checkbox")).toHaveCount(0);
  await expect(page.getByRole("button", { name: /^Act on/ })).toHaveCount(0);
});

test("skipped deliveries and missing events go out only when asked for, and an operation can be stopped", async ({
  dashboard: page,
  site,
}) => {
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");
  const [missing] = [await site.publish("invoice.paid"), await site.publish("invoice.voided")];
  const { id, receiver } = await site.endpoint(200, { active: false });
  await site.publish("order.shipped");
  await site.api.ok("POST", `/v1/webhook-endpoints/${id}/activate`, {});

  await page.goto(`/endpoints/${id}?tab=deliveries&status=skipped`);
  await button("Act on this one").click();
  await expect(dialog).toContainText("Left out: 1 skipped.");
  await dialog.getByLabel("Also send those that were skipped").check();
  await dialog.getByLabel("Reason").fill("By mistake");
  await button("Replay 1 delivery").click();
  await button("Cancel the rest").click();
  await expect(dialog).toContainText("Cancelled after 0 of 1");
  await button("Done").click();

  await site.startWorker();
  await button("Recover").click();
  await dialog.getByText("More options").click();
  await dialog.getByLabel("Add events that it never had a delivery for").check();
  await expect(button("Recover 3 events")).toBeEnabled();
  await dialog.getByLabel("Event types").fill("invoice.paid");
  await dialog.getByLabel("Reason").fill("Backfill");
  await button("Recover 1 event").click();
  await expect(dialog).toContainText("The event was delivered");
  expect(receiver.requests.map(({ headers }) => headers["webhook-id"])).toEqual([missing.id]);
});

test("cancelled rows say so, and so does a replay that a pause holds", async ({ dashboard: page, site }) => {
  const dialog = page.getByRole("dialog");
  await site.endpoint();
  const pause = await site.api.ok("POST", "/v1/pauses", { reason: "Looking" });
  const { deliveries } = await site.publish("invoice.paid");
  await site.api.ok("POST", `/v1/deliveries/${deliveries[0].id}/cancel`);
  await site.startWorker();

  await page.goto("/deliveries?status=failed");
  await expect(page.locator("tbody tr")).toContainText("Cancelled");
  await page.getByRole("button", { name: /^Act on th/ }).click();
  await dialog.getByLabel("Reason").fill("By mistake");
  await page.getByRole("button", { name: "Replay 1 delivery" }).click();
  await expect(dialog).toContainText("A pause holds some of these deliveries.");
  await site.api.ok("DELETE", `/v1/pauses/${pause.id}`);
  await expect(dialog.getByRole("link", { name: "1 delivered" })).toBeVisible();
  await expect(dialog).not.toContainText("A pause holds");
});
