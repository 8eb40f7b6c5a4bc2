import { createHash } from "node:crypto";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createEmptyDatabase, createTestDatabase } from "@/e2e/support/database";
import { BUILT_IN_POLICIES } from "@/lib/contracts/policies/built-in-policies";
import { migrate } from "@/lib/platform/database/migrate";
import { migrationsFolder, readMigrations } from "@/lib/platform/database/migration-files";
import { withClient } from "@/lib/platform/database/with-client";

async function emptyDatabase(options?: string) {
  const database = await createEmptyDatabase(options);
  onTestFinished(() => database.drop());
  return database.url;
}

async function folderOf(migrations: Record<string, string>) {
  const folder = await mkdtemp(join(tmpdir(), "chasqui-migrations-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, sql] of Object.entries(migrations)) {
    await mkdir(join(folder, name));
    await writeFile(join(folder, name, "migration.sql"), sql);
  }
  return folder;
}

const rows = (url: string, sql: string) => withClient(url, async (client) => (await client.query(sql)).rows);
const history = (url: string) =>
  rows(url, "SELECT migration_name, checksum FROM chasqui._prisma_migrations ORDER BY 1");
const first = "CREATE TABLE chasqui.a (n int);\nINSERT INTO chasqui.a VALUES (1);\n";
const second = "INSERT INTO chasqui.a VALUES (2);";

test("the real migrations put everything in the schema chasqui, and running them again changes nothing", async () => {
  const { url, drop } = await createTestDatabase();
  onTestFinished(drop);
  const before = await history(url);
  await migrate(url);
  expect(await history(url)).toEqual(before);
  expect(await rows(url, "SELECT DISTINCT schemaname FROM pg_stat_user_tables")).toEqual([{ schemaname: "chasqui" }]);
});

test("a policy stored without the copied headers gains them, and keeps the rest", async () => {
  const url = await emptyDatabase();
  const earlier = (await readMigrations(migrationsFolder)).filter(({ name }) => name < "20270101235000_svix");
  await migrate(url, await folderOf(Object.fromEntries(earlier.map(({ name, sql }) => [name, sql]))));
  const definition = JSON.stringify(BUILT_IN_POLICIES.pruff, (key, value) =>
    key.endsWith("_copy") ? undefined : value,
  );
  await rows(url, `INSERT INTO chasqui.delivery_policy (name, definition) VALUES ('own', '${definition}')`);
  await migrate(url);
  expect(await rows(url, "SELECT definition FROM chasqui.delivery_policy")).toEqual([
    { definition: BUILT_IN_POLICIES.pruff },
  ]);
});

test("a migration gives way to a transaction that holds one of its tables and wants another, and then goes on", async () => {
  const url = await emptyDatabase();
  const tables = "CREATE TABLE chasqui.a (n int); CREATE TABLE chasqui.b (n int);";
  await migrate(url, await folderOf({ "1_a": tables }));
  const folder = await folderOf({ "1_a": tables, "2_b": "ALTER TABLE a ADD m int; ALTER TABLE b ADD m int;" });
  const waiting = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
  await withClient(url, async (running) => {
    await running.query("BEGIN; SELECT FROM chasqui.b");
    const migrated = migrate(url, folder);
    await expect.poll(() => rows(url, waiting), { interval: 10 }).toHaveLength(1);
    await rows(url, "INSERT INTO chasqui.b VALUES (1)");
    await running.query("INSERT INTO chasqui.a VALUES (1); COMMIT");
    await migrated;
  });
  expect(await rows(url, "SELECT * FROM chasqui.a UNION ALL SELECT * FROM chasqui.b")).toEqual([
    { n: 1, m: null },
    { n: 1, m: null },
  ]);
});

test("twelve processes that start at once apply each migration once", async () => {
  const [url, folder] = [await emptyDatabase(), await folderOf({ "1_a": first, "2_b": second })];
  await Promise.all(Array.from({ length: 12 }, () => migrate(url, folder)));
  expect(await rows(url, "SELECT n FROM chasqui.a ORDER BY n")).toEqual([{ n: 1 }, { n: 2 }]);
  expect(await history(url)).toEqual([
    { migration_name: "1_a", checksum: createHash("sha256").update(first).digest("hex") },
    { migration_name: "2_b", checksum: createHash("sha256").update(second).digest("hex") },
  ]);
});

test("a failing migration leaves nothing behind and can be corrected", async () => {
  const url = await emptyDatabase();
  const broken = await folderOf({ "1_a": first, "2_b": `${second} SELECT 1 / 0;` });
  await expect(migrate(url, broken)).rejects.toThrow(/2_b failed and was rolled back: division by zero/);
  expect(await rows(url, "SELECT n FROM chasqui.a")).toEqual([{ n: 1 }]);
  await migrate(url, await folderOf({ "1_a": first, "2_b": second }));
  expect(await history(url)).toHaveLength(2);
});

test("an older version runs against a newer database", async () => {
  const url = await emptyDatabase();
  await migrate(url, await folderOf({ "1_a": first, "2_b": second }));
  await migrate(url, await folderOf({ "1_a": first }));
  expect(await history(url)).toHaveLength(2);
});

test("an edited migration is refused, but CRLF line ends are no edit", async () => {
  const url = await emptyDatabase();
  await migrate(url, await folderOf({ "1_a": first }));
  await migrate(url, await folderOf({ "1_a": first.replaceAll("\n", "\r\n") }));
  await expect(migrate(url, await folderOf({ "1_a": first + second }))).rejects.toThrow(/1_a was edited/);
});

test("a database that is not UTF8 is refused", async () => {
  const url = await emptyDatabase("ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
  await expect(migrate(url)).rejects.toThrow(/encoded in UTF8, and this one uses LATIN1/);
});
