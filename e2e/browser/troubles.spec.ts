import { createTestDatabase, type TestDatabase } from "@/e2e/support/database";
import { alterDatabase, becomeReadOnly } from "@/e2e/support/database-settings";
import { expect, expectAccessible, test as base } from "./support/fixtures";

let database: TestDatabase;
const test = base.extend({
  async settings({ settings }, provide) {
    database = await createTestDatabase();
    await provide({ ...settings, DATABASE_URL: database.url });
    await database.drop();
  },
});

test("the overview names a read-only database, and not the workers that it silences", async ({
  dashboard: page,
  site,
}) => {
  const banner = page.getByText("The database is read-only.");
  const noWorker = page.getByText("No worker is running.");
  await site.endpoint();
  await site.publish("invoice.paid");
  await becomeReadOnly(database.url);
  await page.goto("/");
  await expect(banner).toBeVisible();
  await expect(page.getByRole("region", { name: "Backlog" })).toContainText("Pending1");
  await expect(noWorker).toBeHidden();
  await expectAccessible(page);

  await alterDatabase(database.url, { default_transaction_read_only: "off" });
  await expect(noWorker).toBeVisible();
  await expect(banner).toBeHidden();
});

test("the sign-in page names it too", async ({ page, operator, expectRefusals }) => {
  expectRefusals(401, 503);
  await becomeReadOnly(database.url);
  await page.goto("/sign-in");
  await page.getByLabel("E-mail").fill(operator.email);
  await page.getByLabel("Password", { exact: true }).fill(operator.password);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByText("The database is read-only")).toBeVisible();
});
