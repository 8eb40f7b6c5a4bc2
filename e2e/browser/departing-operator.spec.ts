import type { Page } from "@playwright/test";
import { createApiClient } from "@/e2e/support/api-client";
import { expect, expectAccessible, OPERATOR, test } from "./support/fixtures";

const click = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

const DEPARTURES = {
  "was removed": { open: (page: Page) => click(page, `Remove ${OPERATOR.name}`), confirm: "Remove" },
  "is no longer an admin": {
    async open(page: Page) {
      await click(page, `Change role of ${OPERATOR.name}`);
      await expect(page.getByRole("dialog")).not.toContainText("stop working");
      await page.getByRole("radio", { name: /Viewer/ }).check();
    },
    confirm: "Save",
  },
};

for (const [outcome, { open, confirm }] of Object.entries(DEPARTURES)) {
  test(`the keys of someone who ${outcome} are offered, and the audit log says what ended`, async ({
    dashboard: page,
    site,
    signInAs,
  }) => {
    const make = async (path: string, data: object) =>
      (await page.request.post(path, { data, headers: { origin: site.url } })).json();
    const laptop = await make("/v1/api-keys", { name: "Laptop", scope: "admin" });
    const billing = await make("/v1/api-keys", { name: "Billing", scope: "publish", tenant_id: "acme" });
    const portal = await make("/v1/tenants/acme/portal-sessions", {});
    await make("/v1/operator-invitations", { email: "again@example.com", role: "admin" });
    await signInAs("admin");
    await page.goto("/settings?tab=operators");
    await expect(page.getByText("again@example.com")).toBeVisible();

    await open(page);
    const dialog = page.getByRole("dialog");
    await expect(dialog).toContainText("portal links and invitations that this account made stop working");
    await expect(dialog.getByRole("checkbox", { checked: false })).toHaveCount(2);
    await dialog.getByRole("checkbox", { name: /Laptop/ }).check();
    await expectAccessible(page);
    await click(page, confirm);
    await expect(page.getByText("No invitation is waiting.")).toBeVisible();

    const statusOf = async (key: string) => (await createApiClient(site.url, key).send("GET", "/v1/me")).status;
    expect(await Promise.all([laptop.key, billing.key, portal.token].map(statusOf))).toEqual([401, 200, 401]);
    await page.getByRole("link", { name: "Audit log" }).click();
    await expect(page.locator("tbody tr").filter({ hasText: `Made by ${OPERATOR.name}, who ${outcome}.` })).toHaveText([
      /withdrew an invitation.*It was for again@example\.com/,
      /revoked a writable portal link/,
    ]);
  });
}
