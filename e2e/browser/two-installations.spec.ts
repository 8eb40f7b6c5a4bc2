import { expect, OPERATOR, test } from "./support/fixtures";
import { startSite } from "./support/site";

test("two installations on one host each keep their session and their theme", async ({ dashboard: page, site }) => {
  const other = await startSite();
  site.origins.push(other.url);
  try {
    await other.api.ok("POST", "/v1/operator-links/redeem", {
      token: new URL(other.setupLink).hash.slice(1),
      ...OPERATOR,
    });
    const data = { email: OPERATOR.email, password: OPERATOR.password };
    await expect(await page.request.post(`${other.url}/api/auth/sign-in/email`, { data })).toBeOK();
    await page.goto(`${other.url}/tenants`);
    await page.getByRole("button", { name: OPERATOR.name }).click();
    await page.getByRole("menuitemradio", { name: "Dark" }).click();

    for (const [url, theme] of Object.entries({ [other.url]: "dark", [site.url]: "system" })) {
      await page.goto(`${url}/tenants`);
      await expect(page.getByRole("button", { name: OPERATOR.name })).toBeVisible();
      await expect(page.locator("html")).toHaveAttribute("data-theme", theme);
    }
  } finally {
    await other.close();
  }
});
