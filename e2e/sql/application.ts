import { randomUUID } from "node:crypto";
import pg from "pg";
import { expect, onTestFinished } from "vitest";
import type { Installation } from "../support/installation";
import { query } from "../support/scenario";

/** These rightly govern a caller's own statement, so they stay usual where the database's settings are not. */
const CALLERS_OWN = [
  "array_nulls = on",
  "quote_all_identifiers = off",
  "lock_timeout = 0",
  "default_transaction_isolation = 'read committed'",
];

/** The URL of a new role that may do nothing at all. */
export async function newRole(app: Installation): Promise<URL> {
  const url = new URL(app.databaseUrl);
  url.username = `shop_${randomUUID().replaceAll("-", "")}`;
  const settings = CALLERS_OWN.map((setting) => `alter role ${url.username} set ${setting}`);
  await query(app, [`create role ${url.username} login`, ...settings].join(";"));
  return url;
}

/** The URL of a new role with the one grant that the manual asks for. */
export async function publishingRole(app: Installation): Promise<URL> {
  const url = await newRole(app);
  await query(app, `grant execute on function chasqui.publish to ${url.username}`);
  return url;
}

export interface Session {
  query: pg.Client["query"];
  /** Calls the function with these arguments by name, and gives the event's id. */
  publish(tenantId: unknown, args?: object): Promise<string>;
}

/** An application's connection, which closes with the test. */
export async function connectAs(role: URL): Promise<Session> {
  const client = new pg.Client(role.href).on("error", () => undefined);
  await client.connect();
  onTestFinished(() => client.end());
  return {
    query: client.query.bind(client),
    async publish(tenant_id, args) {
      const all = { tenant_id, type: "invoice.paid", payload: '{"total":10}', ...args };
      const named = Object.keys(all).map((name, index) => `${name} => $${index + 1}`);
      return (await client.query(`select chasqui.publish(${named.join(", ")}) as id`, Object.values(all))).rows[0].id;
    },
  };
}

export async function untilFannedOut(app: Installation): Promise<void> {
  await expect.poll(() => query(app, "select from chasqui.outbox limit 1")).toEqual([]);
}
