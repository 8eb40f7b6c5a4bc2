import pg from "pg";

const PATIENCE_MS = 15_000;
/** A pooler takes the connection while its database is away, and then holds the first query for minutes. */
const FIRST_QUERY = { text: "SELECT 1", query_timeout: PATIENCE_MS };

async function reachServer(client: pg.Client): Promise<void> {
  await client.connect();
  await client.query(FIRST_QUERY);
}

/** Runs `work` on a connection of its own. Closing it rolls back whatever `work` left open. */
export async function withClient<T>(url: string, work: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: PATIENCE_MS });
  // A lost connection also rejects the query in flight, which is where it is reported.
  client.on("error", () => undefined);
  try {
    await reachServer(client).catch((cause: NodeJS.ErrnoException) => {
      const reason = cause.message || cause.code;
      throw new Error(`Cannot connect to PostgreSQL at ${client.host}:${client.port}: ${reason}`, { cause });
    });
    return await work(client);
  } finally {
    await client.end();
  }
}
