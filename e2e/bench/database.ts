import { setTimeout } from "node:timers/promises";
import { withClient } from "@/lib/platform/database/with-client";

/** Longer than the ten seconds for which Outpost gathers its log before it writes it. */
const SETTLING_MS = 11_000;
const SETTLED_GROWTH = 1.01;

async function read(url: string, expression: string): Promise<string> {
  return (await withClient(url, (client) => client.query(`select ${expression} as value`))).rows[0].value;
}

/** So that no run pays for the writes of the one before. */
export async function checkpoint(url: string): Promise<void> {
  await withClient(url, (client) => client.query("checkpoint"));
}

export async function postmasterPid(url: string): Promise<number> {
  return parseInt(await read(url, "pg_read_file('postmaster.pid')"));
}

export async function databaseBytes(url: string): Promise<number> {
  return Number(await read(url, "pg_database_size(current_database())"));
}

/** The size once the last results have been written. */
export async function settledDatabaseBytes(url: string): Promise<number> {
  for (;;) {
    const before = await databaseBytes(url);
    await setTimeout(SETTLING_MS);
    const after = await databaseBytes(url);
    if (after <= before * SETTLED_GROWTH) return after;
  }
}
