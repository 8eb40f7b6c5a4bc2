import { expect, expectAccessible, test } from "./support/fixtures";

test("a tenant sets a rate limit, sees how long the backlog takes, and lifts it", async ({
  site,
  openPortal,
  expectRefusals,
}) => {
  expectRefusals(422);
  const { id, receiver } = await site.endpoint();
  await site.startWorker();
  const page = await openPortal();
  const settings = `/portal/endpoints/${id}?tab=settings`;
  const limits = page.getByRole("region", { name: "Limits" });
  const rate = limits.getByLabel("Requests per second");
  async function save(text: string) {
    await rate.fill(text);
    await limits.getByRole("button", { name: "Save" }).click();
  }

  await page.goto(settings);
  await save("0");
  await expect(rate).toHaveAttribute("aria-invalid", "true");
  await save("0.001");
  await expect(limits.getByRole("status")).toHaveText("Saved");
  await expect(rate).toHaveAccessibleDescription(/At most one request every 16 min 40 s/);
  await site.publish("invoice.paid");
  await receiver.waitForRequests(1);
  const [event] = await Promise.all([1, 2, 3].map(() => site.publish("invoice.paid")));
  const estimate = "the 3 pending take about 50 min";
  await expect(page.getByText(estimate)).toHaveCount(2);
  await expectAccessible(page);

  await page.goto(`/portal/deliveries?delivery=${event.deliveries[0].id}`);
  const panel = page.getByRole("dialog");
  await expect(panel.getByRole("listitem")).toHaveText(/Waiting for the rate limit/);
  await expect(panel).toContainText(estimate);
  await expect(panel.getByRole("button", { name: "Retry now" })).toHaveCount(0);
  await expectAccessible(page);

  await page.goto(settings);
  await expect(rate).toHaveValue("0.001");
  await save("");
  await receiver.waitForRequests(4);
  await expect(page.getByText("At most one request")).toHaveCount(0);
});

test("a viewer sees a rate limit, and what becomes of a Retry-After", async ({ site, signInAs }) => {
  await signInAs("admin");
  const retry = { delays_seconds: [600] };
  const page = await signInAs("viewer");
  await site.startWorker();
  const cases = [
    { name: "heeds", adaptive: true, reads: /in (29|30) min.*Retry-After: 1800\. A valid wait is honoured/ },
    { name: "ignores", adaptive: false, reads: /in (9|10) min.*Retry-After: 1800\. .*keeps to its own schedule/ },
  ];
  for (const { name, adaptive, reads } of cases) {
    await site.api.ok("POST", "/v1/delivery-policies", { name, adaptive, retry, jitter: 0 });
    const fields = { tenant_id: name, policy: name, rate_limit_per_second: 2500 };
    await site.endpoint((_, response) => response.writeHead(429, { "Retry-After": "1800" }).end(), fields);
    const event = await site.publish("invoice.paid", { tenant: name });
    await page.goto(`/deliveries?delivery=${event.deliveries[0].id}`);
    await expect(page.getByRole("dialog").getByRole("listitem").first()).toHaveText(reads);
  }
  await expectAccessible(page);

  const limit = "At most 2,500 requests a second";
  await page.goto("/endpoints");
  await page.getByRole("row", { name: limit }).first().getByRole("link").click();
  await page.getByRole("navigation", { name: "Sections of this endpoint" }).getByText("Settings").click();
  await expect(page.getByRole("region", { name: "General" })).toContainText(limit);
});
