import pg from "pg";
import { DatabaseClient } from "./client";
import { errorCode, NOT_PERMITTED } from "./errors";
import { readDatabaseUrl } from "./url";

const PATIENCE_MS = 15_000;
/** Not the pool's name, or the watch for silence would take a slow migration for a sign that its own query is at work. */
const NAME = "setup for chasqui";

function adviceOn(error: Error, { database = "", user = "" }: pg.Client): string {
  if (errorCode(error) !== NOT_PERMITTED || !/CONNECT/.test((error as pg.DatabaseError).detail ?? "")) return "";
  const [name, role] = [database, user].map(pg.escapeIdentifier);
  return `. As the database's owner or a superuser, run:\nGRANT CONNECT ON DATABASE ${name} TO ${role};`;
}

/** Runs `work` on a connection of its own. Closing it rolls back whatever `work` left open. */
export async function withClient<T>(text: string, work: (client: DatabaseClient) => Promise<T>): Promise<T> {
  const url = readDatabaseUrl(text);
  const client = new DatabaseClient({ url, name: NAME, patienceMs: PATIENCE_MS });
  try {
    await client.connect().catch((cause: Error) => {
      const servers = url.servers.map(({ host, port }) => `${host}:${port}`).join(", ");
      throw new Error(`Cannot connect to PostgreSQL at ${servers}: ${cause.message}${adviceOn(cause, client)}`, {
        cause,
      });
    });
    return await work(client);
  } finally {
    await client.end();
  }
}
