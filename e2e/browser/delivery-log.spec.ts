import { execFile } from "node:child_process";
import type { ServerResponse } from "node:http";
import { promisify } from "node:util";
import type { Page } from "@playwright/test";
import { ADMIN_KEY } from "@/e2e/support/installation";
import { expect, expectAccessible, readClipboard, test } from "./support/fixtures";
import type { Site } from "./support/site";

const types = (page: Page) => page.getByRole("table").getByRole("link");
const row = (page: Page, type: string) => page.getByRole("row").filter({ has: page.getByText(type, { exact: true }) });

function publishMany(site: Site, count: number, type: string) {
  const events = Array.from({ length: count }, (_, n) => ({ tenant_id: "acme", type: `${type}.${n}`, payload: {} }));
  return site.api.ok("POST", "/v1/webhook-events/batch", { events });
}

test("the empty log's command publishes an event, whose delivery then changes state in place", async ({
  dashboard: page,
  site,
}) => {
  const unanswered: ServerResponse[] = [];
  const { receiver } = await site.endpoint((_, response) => unanswered.push(response));
  await page.goto("/deliveries");
  await expect(page.getByRole("heading", { name: "No deliveries yet" })).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Copy the command: Publish an event" }).click();
  await page.mouse.move(0, 0);
  await promisify(execFile)("sh", ["-c", await readClipboard(page)], {
    env: { PATH: process.env.PATH, CHASQUI_KEY: ADMIN_KEY },
  });
  await expect(row(page, "invoice.paid")).toContainText("Queued");
  await site.startWorker();
  await receiver.waitForRequests(1);
  await expect(row(page, "invoice.paid")).toContainText("Sending");
  unanswered[0]?.end();
  await expect(row(page, "invoice.paid")).toContainText("Delivered");
  await expectAccessible(page);

  const time = row(page, "invoice.paid").locator("time:visible");
  const utc = (await time.getAttribute("datetime")) ?? "";
  await expect(time).toContainText(new Date(Date.parse(utc) - 4 * 3_600_000).toISOString().slice(11, 19));
  await time.hover();
  await expect(page.getByRole("tooltip")).toHaveText(`${utc.slice(0, 10)} ${utc.slice(11, -1)} UTC`);
});

test("rows stay put under the pointer and keep updating, however many new ones wait", async ({
  dashboard: page,
  site,
}) => {
  await site.listIdleWorker();
  await site.endpoint();
  await site.publish("first.event");
  await page.goto("/deliveries");
  await row(page, "first.event").hover();
  await expect(page.getByText("Holding rows")).toBeVisible();

  await site.publish("second.event");
  await expect(page.getByRole("button", { name: "1 new" })).toBeVisible();
  await publishMany(site, 60, "flood");
  await expect(page.getByRole("button", { name: "50+ new" })).toBeVisible();
  await site.startWorker();
  await expect(row(page, "first.event")).toContainText("Delivered");
  await expect(types(page)).toHaveText(["first.event"]);

  await page.mouse.move(0, 0);
  await expect(types(page)).toHaveCount(50);
  await page.getByRole("button", { name: "Load older deliveries" }).click();
  await expect(types(page)).toHaveCount(62);
  await expect(types(page).last()).toHaveText("first.event");
  expect(new Set(await types(page).allTextContents()).size).toBe(62);
  await expect(page.getByRole("button", { name: "Load older deliveries" })).toBeHidden();
});

test("a held row that stops matching the filter shows its new state, and leaves when let go", async ({
  dashboard: page,
  site,
}) => {
  await site.listIdleWorker();
  await site.endpoint();
  await site.publish("invoice.paid");
  await page.goto("/deliveries?status=queued");
  await row(page, "invoice.paid").hover();
  await expect(page.getByText("Holding rows")).toBeVisible();
  await site.startWorker();
  await expect(row(page, "invoice.paid")).toContainText("Delivered");
  await page.mouse.move(0, 0);
  await expect(page.getByRole("heading", { name: "No delivery matches" })).toBeVisible();
});

test("filters live in the address, and a bad one is explained", async ({ dashboard: page, site, expectRefusals }) => {
  expectRefusals(422);
  await site.startWorker();
  await site.api.ok("PUT", "/v1/tenants/shop", { name: "Corner Shop" });
  await site.endpoint(200);
  await site.endpoint(500, { tenant_id: "shop" });
  await site.publish("invoice.paid");
  await site.publish("order.created", { tenant: "shop" });
  await page.goto("/deliveries");
  const chip = (name: string) => page.getByRole("search").getByRole("button", { name, exact: true });

  await chip("Status").click();
  await page.getByRole("button", { name: "Delivered" }).click();
  await expect(page).toHaveURL("/deliveries?status=delivered");
  await page.reload();
  await expect(types(page)).toHaveText(["invoice.paid"]);
  await chip("Remove filter: Status").click();

  await chip("Tenant").click();
  await page.getByLabel("Name or id").fill("corner");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Corner Shop" }).click();
  await expect(page).toHaveURL("/deliveries?tenant_id=shop");
  await expect(types(page)).toHaveText(["order.created"]);
  await page.goBack();
  await expect(types(page)).toHaveCount(2);

  await chip("Response code").click();
  const code = page.getByRole("textbox", { name: "Response code" });
  await code.fill("5x");
  await code.press("Enter");
  await expect(code).toHaveAttribute("aria-invalid", "true");
  await code.fill("404, 5xx");
  await code.press("Enter");
  await expect(types(page)).toHaveText(["order.created"]);

  await chip("Time").click();
  await page.getByLabel("Before").fill("2020-01-01T08:00");
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page).toHaveURL((url) => url.searchParams.get("until") === "2020-01-01T12:00:00.000Z");
  await expect(page.getByRole("heading", { name: "No delivery matches" })).toBeVisible();

  await page.goto("/deliveries?since=yesterday");
  const refusal = page.getByRole("main").getByRole("alert");
  await expect(refusal).toContainText("since:");
  await refusal.getByRole("button", { name: "Clear filters" }).click();
  await expect(types(page)).toHaveCount(2);
});

test("a pasted id finds its delivery, event or endpoint, and the keyboard walks the rows", async ({
  dashboard: page,
  site,
}) => {
  await site.endpoint();
  const other = await site.endpoint(200, { tenant_id: "shop" });
  const oldest = await site.publish("a.oldest");
  await site.publish("b.middle", { tenant: "shop" });
  await site.publish("c.newest");
  await page.goto("/deliveries?status=failed");
  const search = page.getByRole("textbox", { name: "Find by id or payload" });
  async function paste(text: string) {
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await search.press("ControlOrMeta+V");
  }

  await paste(`"webhook-id": "${oldest.id}",`);
  await expect(types(page)).toHaveText(["a.oldest"]);
  await paste(other.id);
  await expect(types(page)).toHaveText(["b.middle"]);
  await paste(oldest.deliveries[0].id);
  await expect(page.getByRole("dialog", { name: "a.oldest" })).toBeVisible();
  await search.fill("dlv_unknown");
  await search.press("Enter");
  await expect(page.getByRole("heading", { name: "No payload contains “dlv_unknown”" })).toBeVisible();

  await page.goto("/deliveries");
  await types(page).first().press("ArrowDown");
  const { y, height } = (await row(page, "b.middle").boundingBox())!;
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "b.middle" })).toBeVisible();
  expect(await row(page, "b.middle").boundingBox()).toMatchObject({ y, height });
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("dialog", { name: "a.oldest" })).toBeVisible();
  await expect(page).toHaveURL(`/deliveries?delivery=${oldest.deliveries[0].id}`);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(types(page).last()).toBeFocused();
});
