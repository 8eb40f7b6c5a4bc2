import pg from "pg";

/** Runs `work` on a connection of its own. Closing it rolls back whatever `work` left open. */
export async function withClient<T>(url: string, work: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 15_000 });
  // A lost connection also rejects the query in flight, which is where it is reported.
  client.on("error", () => undefined);
  await client.connect().catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.message || cause.code;
    throw new Error(`Cannot connect to PostgreSQL at ${client.host}:${client.port}: ${reason}`, { cause });
  });
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}
