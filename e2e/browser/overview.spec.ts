import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, expectAccessible, readClipboard, test } from "./support/fixtures";

const MARKUP = "<img src=x onerror=alert(1)>";

test("the checklist makes a key, gives a command that works as pasted, and ticks itself off", async ({
  dashboard: page,
  site,
}) => {
  await site.startWorker();
  await page.goto("/");
  const ticks = page.getByRole("img", { name: "Done" });
  await expect(page.getByRole("link", { name: "Add an endpoint" })).toHaveAttribute("href", "/endpoints?new=true");
  await expect(page.getByRole("link", { name: "Browse the API" })).toHaveAttribute("href", "/reference");
  await expect(page.getByText("No requests in this period")).toHaveCount(2);
  await expect(ticks).toHaveCount(0);
  await expectAccessible(page);

  const filters = { tenant_id: "o'brien $(sons)", event_types: ["order.*"], channels: ["eu"] };
  const { receiver } = await site.endpoint(200, filters);
  await expect(ticks).toHaveCount(1);
  await page.getByRole("button", { name: "Create a key" }).click();
  await expect(ticks).toHaveCount(2);
  await page.getByRole("button", { name: "Copy the command" }).click();
  const command = await readClipboard(page);
  expect(command).toContain(`${site.url}/v1/webhook-events`);
  await promisify(execFile)("sh", ["-c", command], { env: { ...process.env, no_proxy: "*" } });

  await expect(page.getByRole("heading", { name: "Your first webhook was delivered" })).toBeVisible();
  await expect(ticks).toHaveCount(4);
  expect(receiver.requests).toHaveLength(1);
  await expect(page.getByRole("region", { name: "Traffic" })).toContainText("Success rate100%");
  await expectAccessible(page);

  const firstSteps = page.waitForResponse(/status=delivered/);
  await page.reload();
  await firstSteps;
  await expect(page.getByRole("img", { name: /requests over time/ }).locator("svg")).toBeVisible();
  await expect(page.getByText(/first webhook/)).toBeHidden();
});

test("every screen says when no worker runs, and the overview then ranks what is failing", async ({
  dashboard: page,
  site,
}) => {
  const banner = page.getByText("No worker is running.");
  await site.endpoint(200);
  await site.endpoint(503, { tenant_id: "mild" });
  const worst = await site.endpoint(401, { tenant_id: "worst" });
  await site.api.ok("PUT", "/v1/tenants/worst", { name: MARKUP });
  for (const tenant of ["acme", "mild", "worst", "worst", "worst"]) await site.publish("invoice.paid", { tenant });

  await page.goto("/");
  const links = page
    .getByRole("navigation", { name: "Main" })
    .getByRole("link")
    .filter({ hasNotText: "API reference" });
  await expect(links).toHaveCount(9);
  for (const link of (await links.all()).reverse()) {
    await link.click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(await link.innerText());
    await expect(links.and(page.locator("[aria-current]"))).toHaveText(await link.innerText());
    await expect(banner).toBeVisible();
  }
  const backlog = page.getByRole("region", { name: "Backlog" });
  await expect(backlog).toContainText(/Pending5Oldest\d+ (s|min)Waiting their turn 5.*Live workers None/);
  await expectAccessible(page);

  await site.startWorker();
  await expect(banner).toBeHidden();
  await expect(backlog).toContainText(/Pending4.*Live workers 1/);
  const troubles = page.getByRole("region", { name: "Needs attention" }).getByRole("listitem");
  await expect(troubles).toContainText([MARKUP, "mild"]);
  await expect(troubles.first()).toContainText(/Failing.*401.*secret/);
  await page.getByRole("radio", { name: "1 h" }).click();
  await expect(page.getByRole("region", { name: "Traffic" })).toContainText(/Delivered1Failed\d+Success rate/);
  await expectAccessible(page);

  await troubles.first().getByRole("link", { name: MARKUP }).click();
  await expect(page).toHaveURL(`/endpoints/${worst.id}`);
  await site.stopWorkers();
  await expect(banner).toBeVisible();
});
