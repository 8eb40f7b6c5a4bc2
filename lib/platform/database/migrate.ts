import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type pg from "pg";
import { isDeadlock, isLockTimeout } from "./errors";
import { explainRefusal } from "./grants";
import { type Migration, migrationsFolder, readMigrations } from "./migration-files";
import { END_IF_ABANDONED } from "./silence";
import { assertSupportedServer, type ServerFacts } from "./supported-server";
import { withClient } from "./with-client";

/** The advisory lock that Prisma's own tools take. */
export const MIGRATION_LOCK = 72707369;

const BEGIN_LOCKED = `
  BEGIN;
  SET LOCAL search_path = chasqui;
  SELECT ${END_IF_ABANDONED};
  SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`;

/**
 * Everything else that uses a table queues behind a migration that waits for it, as it would for a backup. So each try soon
 * gives way. Now and then one lasts over a second, which is what makes PostgreSQL call off an autovacuum.
 */
const LOCK_PATIENCE_MS = [100, 100, 100, 100, 100, 100, 100, 100, 100, 1200];
const RETRY_MS = 500;

const CREATE_HISTORY = `
  CREATE TABLE chasqui._prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

async function checkServer(client: pg.Client): Promise<void> {
  const { rows } = await client.query<ServerFacts>(
    `SELECT current_setting('server_version_num')::int / 10000 AS major, current_setting('server_encoding') AS encoding`,
  );
  rows.forEach(assertSupportedServer);
}

async function hasHistory(client: pg.Client): Promise<boolean> {
  const found = await client.query(
    "SELECT FROM pg_tables WHERE schemaname = 'chasqui' AND tablename = '_prisma_migrations'",
  );
  return found.rowCount === 1;
}

async function createHistory(client: pg.Client): Promise<void> {
  // IF NOT EXISTS would demand the right to create schemas even from a role that was handed this one.
  const schema = await client.query("SELECT FROM pg_namespace WHERE nspname = 'chasqui'");
  if (schema.rowCount === 0) await client.query("CREATE SCHEMA chasqui");
  await client.query(CREATE_HISTORY);
}

/** Applied migrations that this version does not know are left alone: a newer process may run beside this one. */
async function firstPending(client: pg.Client, migrations: Migration[]): Promise<Migration | undefined> {
  if (!(await hasHistory(client))) return migrations[0];
  const { rows } = await client.query<{ migration_name: string; checksum: string }>(
    "SELECT migration_name, checksum FROM chasqui._prisma_migrations WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL",
  );
  const applied = new Map(rows.map((row) => [row.migration_name, row.checksum]));
  const edited = migrations.find(({ name, checksum }) => applied.has(name) && applied.get(name) !== checksum);
  if (edited) {
    throw new Error(
      `Migration ${edited.name} was edited after this database applied it. Restore the file, and put the change in a new migration.`,
    );
  }
  return migrations.find(({ name }) => !applied.has(name));
}

async function apply(client: pg.Client, { name, sql, checksum }: Migration): Promise<void> {
  if (!(await hasHistory(client))) await createHistory(client);
  await client.query(sql).catch((cause: Error) => {
    throw new Error(`Migration ${name} failed and was rolled back: ${cause.message}`, { cause });
  });
  await client.query(
    `INSERT INTO chasqui._prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), checksum, name],
  );
}

/** Applies the next migration in a transaction of its own, and tries again for as long as its tables are in use. */
async function applyNext(client: pg.Client, migrations: Migration[]): Promise<void> {
  for (let tries = 0; ; tries += 1) {
    await client.query(BEGIN_LOCKED);
    // Another process may have applied it while this one waited for the lock.
    const pending = await firstPending(client, migrations);
    await client.query(`SET LOCAL lock_timeout = ${LOCK_PATIENCE_MS[tries % LOCK_PATIENCE_MS.length]}`);
    try {
      if (pending) await apply(client, pending);
      return void (await client.query("COMMIT"));
    } catch (error) {
      const { cause } = error as Error;
      if (!isLockTimeout(cause) && !isDeadlock(cause)) throw error;
    }
    await client.query("ROLLBACK");
    if (tries === LOCK_PATIENCE_MS.length)
      console.error(`Migration ${pending?.name} waits for a long transaction to end.`);
    await setTimeout(RETRY_MS);
  }
}

/** Applies every pending migration. Any number of processes may call this at once. */
export async function migrate(url: string, folder: string = migrationsFolder): Promise<void> {
  const migrations = await readMigrations(folder);
  await withClient(url, async (client) => {
    await checkServer(client);
    while (await firstPending(client, migrations)) await applyNext(client, migrations);
  }).catch(explainRefusal(url));
}
