import { expect, expectAccessible, test } from "./support/fixtures";

const batchOf = (count: number, tenant_id: string) => ({
  events: Array.from({ length: count }, () => ({ tenant_id, type: "invoice.paid", payload: {} })),
});

test("what a full backlog turned away shows in the success rate, and leads to its list", async ({
  dashboard: page,
  site,
}) => {
  await site.api.ok("POST", "/v1/delivery-policies", { name: "tight", extends: "standard", max_pending: 1 });
  await site.endpoint(200, { policy: "tight" });
  await site.api.ok("POST", "/v1/webhook-events/batch", batchOf(10, "acme"));
  await site.startWorker();
  await expect.poll(async () => (await site.api.ok("GET", "/v1/stats")).totals.success_rate).toBe(0.1);

  await page.goto("/tenants");
  await page.getByRole("row", { name: /acme.*Flaky.*10%/ }).click();
  const traffic = page.getByRole("region", { name: "Traffic" });
  await expect(traffic).toContainText(/9 given up, not recovered.*Turned away9Success rate10%/);

  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto(await site.portalLink());
  await expect(traffic).toContainText("Success rate10%");
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Needs attention", "Backlog", "Traffic"]);
  const attention = page.getByRole("region", { name: "Needs attention" });
  await expect(attention).toContainText("too many pending deliveries");
  await expectAccessible(page);
  await attention.getByRole("link", { name: "9 given up, not recovered" }).click();
  await expect(page.getByRole("row").filter({ hasText: "invoice.paid" })).toHaveCount(9);
});

test("a loss stays under Needs attention, with the URL that it went to, until it is replayed", async ({
  dashboard: page,
  site,
}) => {
  await site.api.ok("POST", "/v1/delivery-policies", {
    name: "once",
    extends: "standard",
    retry: { delays_seconds: [] },
  });
  const { id, receiver } = await site.endpoint(404, { policy: "once" });
  await site.startWorker();
  const event = await site.publish("invoice.paid");
  await expect.poll(() => site.api.all("/v1/deliveries?lost=true")).toHaveLength(1);
  receiver.respondWith(200);
  await site.api.ok("PATCH", `/v1/webhook-endpoints/${id}`, { url: `${receiver.url}/new` });

  await page.goto("/");
  const attention = page.getByRole("region", { name: "Needs attention" });
  await expect(attention).toContainText(/\/new.*1 given up.*404.*\/webhooks/);
  const replay = { endpoint_id: id, reason: "Moved" };
  await site.api.ok("POST", `/v1/webhook-events/${event.id}/replays`, replay, { "idempotency-key": event.id });
  await expect(page.getByRole("link", { name: /given up/ })).toHaveCount(0);
});

test("behind an open circuit, a figure of the backlog equals the list that it links to", async ({
  dashboard: page,
  site,
}) => {
  const { id } = await site.endpoint(410);
  await site.startWorker();
  await site.publish("invoice.paid");
  await site.holdProbes(id);
  await site.api.ok("POST", "/v1/webhook-events/batch", batchOf(3, "acme"));
  await site.stopWorkers();
  await site.api.ok("POST", `/v1/webhook-endpoints/${id}/retry`);
  expect((await site.api.ok("GET", "/v1/stats")).backlog.due).toBe(4);

  await page.goto("/");
  await expect(page.getByRole("link", { name: "Waiting to retry 1" })).toBeVisible();
  await page.getByRole("link", { name: "Waiting their turn 3" }).click();
  await expect(page.getByRole("row").filter({ hasText: "invoice.paid" })).toHaveCount(3);
});
