import type { FrameLocator, Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import type { Site } from "./support/site";

const rowsOf = (page: Page | FrameLocator) => page.locator("tbody tr");
const linkTo = (page: Page | FrameLocator, name: string) =>
  page.getByRole("navigation").getByRole("link", { name, exact: true });

async function publish(site: Site, count: number) {
  await site.listIdleWorker();
  await site.endpoint();
  await Promise.all(Array.from({ length: count }, () => site.publish("invoice.paid")));
}

async function closePanel(page: Page | FrameLocator) {
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("panels leave no steps behind, and Back and Forward find the rows that were loaded", async ({
  dashboard: page,
  site,
}) => {
  await publish(site, 55);
  const rows = rowsOf(page);
  const scrolled = () => page.evaluate(() => scrollY);
  await page.goto("/tenants");
  await linkTo(page, "Deliveries").click();
  await page.getByRole("button", { name: "Load older deliveries" }).click();
  await expect(rows).toHaveCount(55);

  for (const place of [54, 30]) {
    await rows.nth(place).getByRole("link").click();
    await expect(page).toHaveURL(/delivery=/);
    await page.evaluate(() => scrollTo(0, 700));
    await closePanel(page);
    await expect(page).toHaveURL("/deliveries");
    expect(await scrolled()).toBe(700);
  }
  await page.goBack();
  await expect(page).toHaveURL("/tenants");
  await page.goForward();
  await expect(rows).toHaveCount(55);

  await linkTo(page, "Tenants").click();
  await expect(rows).toHaveCount(1);
  await page.goBack();
  await expect(rows).toHaveCount(55);
  await expect.poll(scrolled).toBe(700);
  await page.goForward();
  await linkTo(page, "Deliveries").click();
  await expect(rows).toHaveCount(50);
});

test("in a frame, closing a panel takes back its own step and none of the page around it", async ({
  page,
  site,
  openFramedPortal,
}) => {
  await publish(site, 1);
  const portal = await openFramedPortal();
  const address = () => page.frames()[1].evaluate(() => location.pathname + location.search);
  async function openPanel() {
    await rowsOf(portal).getByRole("link", { name: "invoice.paid" }).click();
    await expect.poll(address).toContain("delivery=");
  }
  await linkTo(portal, "Deliveries").click();
  await expect.poll(address).toBe("/portal/deliveries");
  await openPanel();
  await closePanel(portal);
  await page.evaluate(() => history.back());
  await expect.poll(address).toBe("/portal");

  await linkTo(portal, "Deliveries").click();
  await expect.poll(address).toBe("/portal/deliveries");
  await openPanel();
  await page.evaluate(() => history.pushState(null, "", "/billing"));
  await expect.poll(() => page.frames()[1].evaluate(() => history.length - navigation.entries().length)).toBe(2);
  await closePanel(portal);
  await expect.poll(address).toBe("/portal/deliveries");
  await expect(page).toHaveURL(/\/billing$/);
});

test("a browser without the Navigation API gets no step for a panel", async ({ dashboard: page, site }) => {
  await publish(site, 1);
  await page.addInitScript("delete window.navigation");
  await page.goto("/tenants");
  const steps = await page.evaluate(() => history.length);
  await rowsOf(page).getByRole("button").click();
  await expect(page).toHaveURL(/tenant=/);
  await closePanel(page);
  await expect(page).toHaveURL("/tenants");
  expect(await page.evaluate(() => history.length)).toBe(steps);
});
