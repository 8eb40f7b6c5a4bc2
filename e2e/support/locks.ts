import { expect } from "vitest";
import type { Installation } from "./installation";
import { query } from "./scenario";

/** Resolves once this many statements are waiting for locks. */
export async function untilBlocked(app: Installation, count: number) {
  const blocked = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
  await expect.poll(() => query(app, blocked), { interval: 10 }).toHaveLength(count);
}

/** Runs a statement and keeps its locks until the function that it gives is called. */
export async function holdLocks(app: Installation, statement: string, ...values: unknown[]) {
  const client = await app.services.db.pool.connect();
  await client.query("begin");
  await client.query(statement, values);
  return () => client.query("commit").finally(() => client.release());
}
