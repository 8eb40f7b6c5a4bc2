import { expect, OPERATOR, test as base } from "./support/fixtures";
import { startSite, type Site } from "./support/site";
import { customerArea, reverseProxy, serveTls, type TlsServer } from "./support/tls";

// Chasqui as it is deployed: behind a proxy that ends TLS, and framed by another site over HTTPS.

let proxy: TlsServer;
let proxied: Site;

const test = base.extend({
  async site({ page }, provide) {
    proxied.origins.push(proxy.origin);
    await provide(proxied);
    // A reset would send it to sign in, and a browser can hang if it is closed on the way there.
    await page.close();
    await proxied.reset();
  },
  // No test here names a path alone, which would go past the proxy.
  baseURL: undefined,
});

test.use({ ignoreHTTPSErrors: true });

test.beforeAll(async () => {
  proxy = await serveTls(
    "127.0.0.1",
    reverseProxy(() => proxied.url),
  );
  proxied = await startSite({ CHASQUI_PUBLIC_URL: proxy.origin });
});

test.afterAll(async () => {
  proxy.close();
  await proxied.close();
});

test("behind a TLS proxy an operator sets up, signs out and in, and makes a change, with secure cookies", async ({
  page,
  site,
  expectRefusals,
}) => {
  expectRefusals(401);
  const heading = page.getByRole("heading", { level: 1 });
  const enter = async () => {
    await page.getByLabel("E-mail").fill(OPERATOR.email);
    await page.getByLabel("Password").fill(OPERATOR.password);
    await page.keyboard.press("Enter");
  };

  await page.goto(site.setupLink);
  await page.getByLabel("Name").fill(OPERATOR.name);
  await enter();
  await expect(heading).toHaveText("Overview");
  await expect(page).toHaveURL(`${proxy.origin}/`);
  const cookies = await page.context().cookies();
  expect(cookies).toMatchObject(Array(2).fill({ secure: true, httpOnly: true }));

  await page.getByRole("button", { name: OPERATOR.name }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(heading).toHaveText("Sign in");
  const { id } = await site.endpoint();
  // The trailing slash brings a redirect, which must stay on the public origin.
  await page.goto(`${proxy.origin}/endpoints/${id}/?tab=settings`);
  await enter();
  await expect(page).toHaveURL(`${proxy.origin}/endpoints/${id}?tab=settings`);
  await page.getByLabel("Description").fill("Through the proxy");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => site.api.ok("GET", `/v1/webhook-endpoints/${id}`))
    .toMatchObject({ description: "Through the proxy" });
});

test("framed by another site over HTTPS, a portal is renewed under a half-typed form, but not for another tenant", async ({
  page,
  site,
  expectRefusals,
}) => {
  expectRefusals(401);
  const { id } = await site.endpoint(200, { description: "Orders" });
  const links: { id: string }[] = [];
  let tenant = "acme";
  let held: Promise<void> | undefined;
  const customer = await serveTls(
    "localhost",
    customerArea(async () => {
      await held;
      links.push(await site.api.ok("POST", `/v1/tenants/${tenant}/portal-sessions`, { locale: "es" }));
      return links.at(-1)!;
    }),
  );
  const endLink = () => site.api.ok("DELETE", `/v1/api-keys/${links.at(-1)!.id}`);
  const portal = page.frameLocator("iframe");
  const heading = portal.getByRole("heading", { level: 1 });
  const description = portal.getByLabel("Description");
  const address = () => portal.locator("html").evaluate(() => location.href.slice(location.origin.length));
  const back = () => page.evaluate(() => history.back());
  const settings = `/portal/endpoints/${id}?tab=settings`;

  try {
    // The frame waits 3 s for a new link. Here it waits ten times as long, which a busy machine does not outlast.
    await page.addInitScript(`{
      const stretch = (ms) => (ms === 3000 ? 30_000 : ms);
      const [later, timeout] = [setTimeout, AbortSignal.timeout];
      setTimeout = (run, ms, ...values) => later(run, stretch(ms), ...values);
      AbortSignal.timeout = (ms) => timeout.call(AbortSignal, stretch(ms));
    }`);
    site.origins.push(customer.origin);
    await site.api.ok("PATCH", "/v1/portal-settings", { origins: [customer.origin] });
    await page.goto(customer.origin);
    await portal.getByRole("button", { name: "Idioma y tema" }).click();
    await portal.getByRole("menuitemradio", { name: "English" }).click();
    await portal.getByRole("navigation").getByRole("link", { name: "Endpoints" }).click();
    await portal
      .getByRole("row", { name: /Orders/ })
      .getByRole("link")
      .first()
      .click();
    await portal.getByRole("link", { name: "Settings" }).click();
    await description.fill("Half");

    await test.step("typing goes on, in the language that was chosen", async () => {
      const renewed = page.waitForResponse((answer) => answer.url().includes(id) && answer.ok() && links.length === 2);
      await endLink();
      await renewed;
      await expect.poll(address).toBe(settings);
      await page.keyboard.type(" typed");
      await expect(description).toHaveValue("Half typed");
    });

    await test.step("a save that finds the link ended goes through", async () => {
      await page.route(`**/v1/webhook-endpoints/${id}`, async (route) => {
        if (route.request().method() === "PATCH" && links.length === 2) await endLink();
        await route.continue();
      });
      await page.keyboard.press("Enter");
      await expect
        .poll(() => site.api.ok("GET", `/v1/webhook-endpoints/${id}`))
        .toMatchObject({ description: "Half typed" });
      await page.unrouteAll({ behavior: "wait" });
      expect(links).toHaveLength(3);
    });

    await test.step("Back leads through the ended links' entries, and asks for no link", async () => {
      const place = () => portal.locator("html").evaluate("navigation.currentEntry.index") as Promise<number>;
      for (const expected of [settings, settings, `/portal/endpoints/${id}`]) {
        const from = await place();
        await back();
        await expect.poll(place).toBe(from - 1);
        await expect.poll(address).toBe(expected);
      }
      await expect(description).toBeHidden();
      await expect(portal.getByRole("link", { name: "Settings" })).toBeVisible();
      expect(links).toHaveLength(3);
    });

    await test.step("the customer moves on while the link is on its way", async () => {
      let release = () => {};
      held = new Promise((resolve) => (release = resolve));
      await Promise.all([page.waitForRequest("**/portal-link"), endLink()]);
      await portal.getByRole("navigation").getByRole("link", { name: "Endpoints" }).first().click();
      await portal.getByRole("button", { name: "New endpoint" }).click();
      await portal.getByRole("textbox", { name: "URL" }).fill("https://example.com/half");
      release();
      await expect.poll(address).toBe("/portal/endpoints?new=true");
      await expect(portal.getByRole("textbox", { name: "URL" })).toHaveValue("https://example.com/half");
    });

    await test.step("another tenant's link opens at its own address", async () => {
      tenant = "andes";
      await endLink();
      await expect(portal.getByRole("banner")).toContainText("andes");
      await expect(heading).toHaveText("Overview");
      expect(await address()).toBe("/portal");
      expect(links).toHaveLength(5);
    });
    expect(await page.context().cookies()).toEqual([]);
  } finally {
    await page.close();
    customer.close();
  }
});
