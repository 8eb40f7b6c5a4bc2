import { expect, expectAccessible, test } from "./support/fixtures";

test("one box finds a ticket's invoice number, id or tenant, by keyboard alone", async ({ site, dashboard: page }) => {
  await site.api.ok("PUT", "/v1/tenants/acme", { name: "Peña e Hijos" });
  const endpoint = await site.endpoint();
  const event = await site.publish("invoice.paid", { payload: '{"number":"INV\\/2027\\/0042"}' });
  const lookalike = `evt_${"0".repeat(26)}`;
  await site.publish("charge.made", { tenant: "other", payload: `{"source":"${lookalike}"}` });
  const payloadSearches: string[] = [];
  page.on("request", (request) => request.url().includes("/webhook-events?q=") && payloadSearches.push(request.url()));
  const box = page.getByRole("combobox", { name: "Search everything" });
  const options = page.getByRole("option");

  await page.goto("/policies");
  await expect(page.getByRole("button", { name: "Search", exact: true })).toBeVisible();
  await page.keyboard.press("ControlOrMeta+k");
  await box.pressSequentially("INV/2027/0042");
  await expect(page.getByRole("group", { name: "In payloads" }).getByRole("option")).toHaveText([
    /invoice\.paid.*Peña e Hijos.*Payload/,
  ]);
  expect(payloadSearches.length).toBeLessThan(4);
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/events?event=${event.id}`);

  // Enter does not have to wait for the answer.
  await page.keyboard.press("ControlOrMeta+k");
  await box.fill(` "${event.deliveries[0].id}" `);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(new RegExp(`/deliveries\\?.*delivery=${event.deliveries[0].id}`));

  await page.keyboard.press("ControlOrMeta+k");
  await box.fill(lookalike);
  await expect(options).toHaveText([/charge\.made/]);
  await box.fill("pena");
  await expect(options).toHaveText([/Peña e Hijos.*Name/, /webhooks.*Tenant/]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/endpoints/${endpoint.id}`);
});

test("on a phone, a customer searches their own events, and further back when time ran out", async ({
  site,
  page,
  openPortal,
}) => {
  const older = await site.publish("order.older", { payload: '{"order":"A-1001"}' });
  await site.publish("order.theirs", { tenant: "other", payload: '{"order":"A-1001"}' });
  await site.publish("order.newer", { payload: '{"order":"A-1001"}' });
  // The time limit takes millions of events to reach. Here the first page stops after one, and says the same.
  await page.route(/webhook-events\?q=A-1001&limit=\d+$/, async (route) => {
    const response = await route.fetch({ url: route.request().url().replace(/\d+$/, "1") });
    await route.fulfill({ response, json: { ...(await response.json()), search_incomplete: true } });
  });
  await page.setViewportSize({ width: 375, height: 700 });
  await openPortal();
  await page.getByRole("button", { name: "Search", exact: true }).click();
  await page.getByRole("combobox").fill("nowhere");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await page.getByRole("combobox").fill("A-1001");
  await page.getByRole("option", { name: "Search further back" }).click();
  await expect(page.getByRole("option")).toHaveText([/order\.newer/, /order\.older/]);
  await page.getByRole("option").last().click();
  await expect(page).toHaveURL(`/portal/events?event=${older.id}`);
});
