import type { Frame, FrameLocator, Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import type { Site } from "./support/site";

// A frame or a history entry only ever shows the tenant whose link opened it.

type View = Page | FrameLocator;

async function expectShown(view: View, tenant: string, screen: string) {
  await expect(view.getByRole("heading", { level: 1 })).toHaveText(screen);
  await expect(view.getByRole("banner")).toContainText(tenant);
}

async function open(view: View, screen: string) {
  await view.getByRole("navigation").getByRole("link", { name: screen, exact: true }).click();
  await expect(view.getByRole("heading", { level: 1 })).toHaveText(screen);
}

async function reload(frame: Frame) {
  await frame.evaluate(() => {
    document.body.hidden = true;
    location.reload();
  });
  await expect(frame.locator("body")).toBeVisible();
}

/** Unlike `goBack`, it also steps through a frame's entries, and does not wait for a load that may never come. */
function go(page: Page, steps: number) {
  return page.evaluate((delta) => history.go(delta), steps);
}

function linksOf(site: Site) {
  return Promise.all([site.portalLink({ tenant: "acme" }), site.portalLink({ tenant: "globex" })]);
}

/** On Chasqui's own site, as `app.example.com` is for `webhooks.example.com`, so that the frames share their storage. */
async function allowedSite(site: Site, ...links: string[]) {
  const origin = (await site.framingSite(...links)).replace("localhost", "127.0.0.1");
  site.origins.push(origin);
  await site.api.ok("PATCH", "/v1/portal-settings", { origins: site.origins });
  return origin;
}

test("Back from a page that frames another tenant shows the first, and writes to it", async ({ page, site }) => {
  const [acme, globex] = await linksOf(site);
  const [first, second] = [await allowedSite(site, acme), await allowedSite(site, globex)];
  const portal = page.frameLocator("iframe");
  await page.goto(first);
  await open(portal, "Endpoints");
  await page.goto(second);
  await expectShown(portal, "globex", "Overview");

  await go(page, -1);
  await expectShown(portal, "acme", "Endpoints");
  await portal.getByText("New endpoint").first().click();
  await portal.getByRole("textbox", { name: "URL" }).fill("https://example.com/webhooks");
  await portal.getByRole("textbox", { name: "URL" }).press("Enter");
  await expect.poll(() => site.api.all("/v1/webhook-endpoints")).toMatchObject([{ tenant_id: "acme" }]);
});

test("two frames on one page keep their own tenants, and a frame with no link gets neither", async ({ page, site }) => {
  await page.goto(await allowedSite(site, ...(await linksOf(site)), `${site.url}/portal`));
  const frameAt = (index: number) => page.locator("iframe").nth(index).contentFrame();
  await open(frameAt(0), "Events");
  await open(frameAt(1), "Deliveries");
  for (const frame of page.mainFrame().childFrames()) await reload(frame);
  await expectShown(frameAt(0), "acme", "Events");
  await expectShown(frameAt(1), "globex", "Deliveries");
  await expect(frameAt(2).getByRole("heading", { level: 1 })).toHaveText("This page needs a portal link");
});

test("each entry of a tab keeps its link through Back, Forward and reloads, and no address sent holds it", async ({
  page,
  site,
}) => {
  const [acme, globex] = await linksOf(site);
  await site.publish("acme.only");
  await site.publish("globex.only", { tenant: "globex" });
  const sent: string[] = [];
  page.on("request", (request) => sent.push(request.url(), request.headers().referer ?? ""));
  const types = page.getByRole("link", { name: /\.only$/ });

  await page.goto(acme);
  await open(page, "Events");
  // A link to the screen that is open rewrites its entry, and the skip link makes one that the router knows nothing of.
  await open(page, "Events");
  await page.getByRole("link", { name: "Skip to content" }).press("Enter");
  await expect(page).toHaveURL("/portal/events#content");
  await expect(types).toHaveText(["acme.only"]);
  // Only the fragment changes, so the document and its memory stay.
  await page.goto(`/portal/events${new URL(globex).hash}`);
  await expect(types).toHaveText(["globex.only"]);
  await open(page, "Endpoints");

  await go(page, -2);
  await expect(types).toHaveText(["acme.only"]);
  await page.reload();
  await expectShown(page, "acme", "Events");
  await go(page, 2);
  await expectShown(page, "globex", "Endpoints");
  await page.reload();
  await expectShown(page, "globex", "Endpoints");
  await go(page, -3);
  await expect(page).toHaveURL("/portal/events");
  await expect(types).toHaveText(["acme.only"]);
  await go(page, -1);
  await expectShown(page, "acme", "Overview");
  await expect(page).toHaveURL("/portal");
  expect(sent.filter((url) => url.includes("chqp_"))).toEqual([]);
});

test("a new tab shows the link that it was given and no other, and leaves the first tab as it was", async ({
  page,
  site,
}) => {
  const [acme, globex] = await linksOf(site);
  await page.goto(acme);
  await expectShown(page, "acme", "Overview");
  const other = await page.context().newPage();
  await other.goto("/portal/events");
  await expect(other.getByRole("heading", { level: 1 })).toHaveText("This page needs a portal link");

  // A tab that a page opens starts with a copy of that page's session storage.
  const [opened] = await Promise.all([
    page.waitForEvent("popup"),
    page.evaluate((url) => void window.open(url), globex),
  ]);
  await expectShown(opened, "globex", "Overview");
  await page.reload();
  await expectShown(page, "acme", "Overview");
});

test("a chosen language holds when going back, and for the frame's next link", async ({ page, site }) => {
  await page.goto(await allowedSite(site, await site.portalLink()));
  const portal = page.frameLocator("iframe");
  await open(portal, "Events");
  await portal.getByRole("button", { name: "Language and theme" }).click();
  await portal.getByRole("menuitemradio", { name: "Español" }).click();
  await go(page, -1);
  await expectShown(portal, "acme", "Resumen");
  await page.goto(page.url());
  await expectShown(portal, "acme", "Resumen");
});
