import type { Page } from "@playwright/test";
import { expect, expectAccessible, OPERATOR, test } from "./support/fixtures";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).last();

/** The next change at this path is cut off: after the server has done it, or else before it leaves. */
function loseNext(page: Page, path: string, { reachesServer = true } = {}) {
  let lost = false;
  return page.route(path, async (route) => {
    if (lost || route.request().method() === "GET") return route.fallback();
    lost = true;
    if (reachesServer) await route.fetch();
    await route.abort();
  });
}

test("after a lost answer, an edited form shows what the first try created, or creates it if there was none", async ({
  dashboard: page,
  site,
  expectRefusals,
}) => {
  expectRefusals(404, 409, "ERR_FAILED");
  const notice = page.getByText("Your first try was already created");
  const noAnswer = page.getByRole("dialog").getByText("The server did not answer.");
  await site.api.ok("PUT", "/v1/tenants/acme", {});

  await page.goto("/endpoints?new=true&tenant_id=acme");
  const url = page.getByLabel("URL", { exact: true });
  for (const [path, reachesServer] of [
    ["never", false],
    ["first", true],
  ] as const) {
    await loseNext(page, "/v1/webhook-endpoints", { reachesServer });
    await url.fill(`https://receiver.test/${path}`);
    const failed = page.waitForEvent("requestfailed", (request) => request.method() === "POST");
    await button(page, "Create endpoint").click();
    await failed;
    await expect(noAnswer).toBeVisible();
  }
  await expect(page.getByLabel("Tenant", { exact: true })).not.toBeEditable();
  await url.fill("https://receiver.test/second");
  await button(page, "Create endpoint").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("https://receiver.test/first");
  await expect(notice).toBeVisible();
  await expect(page.locator("main:focus-within")).toBeVisible();
  expect(await site.api.all("/v1/webhook-endpoints")).toHaveLength(1);
  await expectAccessible(page);
  await button(page, "Got it").click();
  await expect(notice).toBeHidden();

  // What a lost save stored is not someone else's change.
  await page.getByLabel("Sections of this endpoint").getByRole("link", { name: "Settings" }).click();
  const limits = page.getByRole("region", { name: "Limits", exact: true });
  const rate = limits.getByLabel("Requests per second");
  await loseNext(page, "/v1/webhook-endpoints/*");
  for (const [typed, outcome] of [
    ["1,5", "The server did not answer."],
    ["2", "Saved"],
  ] as const) {
    await rate.fill(typed);
    await rate.press("Enter");
    await expect(limits.getByText(outcome, { exact: true })).toBeVisible();
  }
  expect(await site.api.all("/v1/webhook-endpoints")).toMatchObject([{ rate_limit_per_second: 2 }]);

  // A header's value comes back masked, so it may be someone else's by now. The repeat must not replace it unasked.
  const headers = page.getByRole("region", { name: "Custom headers" });
  await button(page, "Add header").click();
  await headers.getByLabel("Header name").fill("X-Token");
  await headers.getByLabel("Value").fill("secret");
  await loseNext(page, "/v1/webhook-endpoints/*");
  await headers.getByLabel("Value").press("Enter");
  await expect(headers.getByText("The server did not answer.", { exact: true })).toBeVisible();
  const path = `/v1/webhook-endpoints/${(await site.api.all("/v1/webhook-endpoints"))[0].id}`;
  const { headers_version } = await site.api.ok("PATCH", path, { headers: { "X-Token": "theirs" } });
  await headers.getByLabel("Value").press("Enter");
  await expect(headers.getByRole("button", { name: "Use theirs" })).toBeVisible();
  expect(await site.api.ok("GET", path)).toMatchObject({ headers_version });
  await headers.getByLabel("Value").press("Enter");
  await expect(headers.getByText("Saved", { exact: true })).toBeVisible();
  await button(page, "Remove header X-Token").press("Enter");
  await expect(headers.locator(":focus")).toContainText("Add header");

  await page.goto("/settings?tab=keys");
  await button(page, "Create key").click();
  await loseNext(page, "/v1/api-keys", { reachesServer: false });
  await page.getByLabel("Name", { exact: true }).fill("Unsent");
  await button(page, "Create key").click();
  await expect(noAnswer).toBeVisible();
  await page.getByLabel("Name", { exact: true }).fill("Edited");
  await button(page, "Create key").click();
  await expect(page.getByRole("dialog")).toContainText(/Edited.*chq_/);
  await expect(notice).toBeHidden();
});

test("set-up survives a lost answer, a double click and a second Enter", async ({ page, site, expectRefusals }) => {
  expectRefusals(410, "ERR_FAILED");
  const redeemed: string[] = [];
  page.on("request", (request) => request.url().endsWith("/redeem") && redeemed.push(request.url()));
  await page.goto(site.setupLink);
  await page.getByLabel("Name").fill(OPERATOR.name);
  await page.getByLabel("E-mail").fill(OPERATOR.email);
  await page.getByLabel("Password").fill(OPERATOR.password);
  await loseNext(page, "/v1/operator-links/redeem");
  await button(page, "Create account").dblclick();
  await expect(page.getByText("The server did not answer.")).toBeVisible();
  expect(redeemed).toHaveLength(1);

  await page.locator("form").evaluate(async (form: HTMLFormElement) => {
    form.requestSubmit();
    await new Promise((resolve) => setTimeout(resolve));
    form.requestSubmit();
  });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Overview");
  expect(redeemed).toHaveLength(2);
});
