import { createTestDatabase, type TestDatabase } from "@/e2e/support/database";
import { alterDatabase, becomeReadOnly } from "@/e2e/support/database-settings";
import { test as base, expect, expectAccessible } from "./support/fixtures";

const test = base.extend<{ database: TestDatabase }>({
  // Playwright reads a fixture's needs from this pattern.
  // eslint-disable-next-line no-empty-pattern
  async database({}, provide) {
    const database = await createTestDatabase();
    await provide(database);
    await database.drop();
  },
  settings: ({ database }, provide) => provide({ DATABASE_URL: database.url }),
});

test("the overview names a read-only database, and not the workers that it silences", async ({
  dashboard: page,
  site,
  database,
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
