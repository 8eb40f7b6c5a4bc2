import { readFile } from "node:fs/promises";
import { expect, expectAccessible, OPERATOR, test } from "./support/fixtures";

test.describe("in a Spanish browser on a phone, in the dark", () => {
  test.use({ locale: "es-VE", colorScheme: "dark", viewport: { width: 375, height: 740 } });

  test("the pages follow the browser until a language and a theme are chosen by hand", async ({
    dashboard: page,
    site,
  }) => {
    await site.startWorker();
    await site.endpoint(401);
    await site.publish("invoice.paid");
    await page.goto("/deliveries");
    await expect(page.locator("html")).toHaveAttribute("lang", "es");
    await expect(page).toHaveTitle("Entregas · Chasqui");
    await expect(page.getByRole("row", { name: /Reintentando/ })).toBeVisible();
    await expectAccessible(page);

    await page.getByRole("link", { name: "invoice.paid" }).click();
    await expect(page.getByRole("dialog")).toContainText("El receptor rechazó la petición con 401");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Cerrar" }).click();

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).not.toBe("rgb(255, 255, 255)");
    await page.getByRole("button", { name: "Abrir el menú" }).click();
    for (const choice of ["Claro", "English"]) {
      await page.getByRole("button", { name: OPERATOR.name }).click();
      await page.getByRole("menuitemradio", { name: choice }).click();
    }
    await expect(page.locator("html")).toHaveAttribute("lang", "en");
    expect(await background()).toBe("rgb(255, 255, 255)");
    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: "invoice.paid" }).click();
    await expect(page.getByRole("dialog")).toContainText(/The receiver .* 401/);

    // The browser saves the export itself, straight from the API, and still in the language that was chosen.
    await page.getByRole("button", { name: "Close" }).click();
    const saving = page.waitForEvent("download");
    await page.getByRole("button", { name: "Export CSV" }).click();
    const download = await saving;
    expect(download.url()).toMatch(/^http:.*\/v1\/deliveries\?/);
    expect(download.suggestedFilename()).toBe("deliveries.csv");
    expect(await readFile(await download.path(), "utf8")).toMatch(/^\uFEFFid,.*\r\n.*The receiver .* 401/);

    // The choices are in the HTML itself, so nothing flashes on the next visit.
    expect(await (await page.request.get("/deliveries")).text()).toMatch(/<html lang="en" data-theme="light"/);
  });
});

test("a banner says when the server is down, and the log goes on when it is back", async ({
  dashboard: page,
  site,
  expectRefusals,
}) => {
  expectRefusals("net::ERR_");
  await site.endpoint();
  await site.publish("before.outage");
  await page.goto("/deliveries");
  await expect(page.getByRole("link", { name: "before.outage" })).toBeVisible();

  await site.stopWeb();
  await expect(page.getByText("Chasqui is not answering")).toBeVisible();
  await expect(page.getByRole("link", { name: "before.outage" })).toBeVisible();
  await expectAccessible(page);

  await site.startWeb();
  await site.publish("after.outage");
  await expect(page.getByRole("link", { name: "after.outage" })).toBeVisible();
  await expect(page.getByText("Chasqui is not answering")).toBeHidden();
});

test("pages forbid framing and other hosts, and an unknown address says so", async ({ page, expectRefusals }) => {
  expectRefusals(404);
  const headers = (await page.goto("/sign-in"))?.headers();
  expect(headers?.["content-security-policy"]).toMatch(/default-src 'self'.*frame-ancestors 'none'/);
  expect(headers).not.toHaveProperty("x-powered-by");

  expect((await page.goto("/nothing-here"))?.status()).toBe(404);
  await expect(page.getByRole("heading", { name: "Page not found" })).toBeVisible();
  await expectAccessible(page);
});
