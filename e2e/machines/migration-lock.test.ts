import { expect, onTestFinished, test } from "vitest";
import { createEmptyDatabase } from "@/e2e/support/database";
import { startDatabaseLink } from "@/e2e/support/database-link";
import { migrate, MIGRATION_LOCK } from "@/lib/platform/database/migrate";
import { withClient } from "@/lib/platform/database/with-client";

test("a machine that goes silent while it holds the migration lock does not keep the others from starting", async () => {
  const database = await createEmptyDatabase();
  onTestFinished(() => database.drop());
  const link = await startDatabaseLink(database.url);
  let silenced: Promise<unknown> | undefined;
  await withClient(database.url, async (client) => {
    await client.query("select pg_advisory_lock($1)", [MIGRATION_LOCK]);
    silenced = migrate(link.url).catch((error: unknown) => error);
    const waiters = "select from pg_stat_activity where pg_backend_pid() = any(pg_blocking_pids(pid))";
    await expect.poll(async () => (await client.query(waiters)).rowCount).toBe(1);
    link.freeze();
  });

  await expect(migrate(database.url)).resolves.toBeUndefined();
  await link.cut();
  expect(await silenced).toBeInstanceOf(Error);
});
