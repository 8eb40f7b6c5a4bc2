import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { Log } from "@/lib/platform/log";
import type { Settings } from "@/lib/platform/settings";
import { PrismaClient, type Prisma } from "./generated/client";
import { createSilenceWatch } from "./silence";

export type Transaction = Prisma.TransactionClient;

export interface Database {
  /** For the hot path's routines. Everything else goes through `prisma`, on the same connections. */
  pool: pg.Pool;
  prisma: PrismaClient;
  close(): Promise<void>;
}

export const CONNECT_TIMEOUT_MS = 5000;

export function clientConfig(url: string, name: string): pg.ClientConfig {
  return {
    connectionString: url,
    application_name: name,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    // Node then probes ten times, a second apart. The system's own delay is two hours.
    keepAliveInitialDelayMillis: 3000,
  };
}

export function connect(settings: Settings, log: Log): Database {
  const config = clientConfig(settings.databaseUrl, "chasqui");
  const watchForSilence = createSilenceWatch(config);
  const pool = new pg.Pool({
    ...config,
    max: settings.databasePoolSize,
    // A connection keeps the plans of the routines that it has run.
    idleTimeoutMillis: 60_000,
    // The pool waits for the promise, though its types do not say so.
    onConnect(client): unknown {
      watchForSilence(client as pg.Client);
      // The adapter reads times as UTC. PgBouncer carries these two from one server connection to the next.
      return client.query("set time zone 'UTC'; set datestyle = 'ISO, YMD'");
    },
  });
  pool.on("error", (err) => log.warn({ err }, "An idle database connection was lost"));
  // A connection that breaks while it is checked out fails its query; unheard, the event would also end the process.
  pool.on("connect", (client) => client.on("error", () => undefined));

  const prisma = new PrismaClient({
    adapter: new PrismaPg(pool, { schema: "chasqui" }),
    errorFormat: "minimal",
    transactionOptions: { maxWait: CONNECT_TIMEOUT_MS, timeout: 60_000 },
  });
  return {
    pool,
    prisma,
    async close(): Promise<void> {
      await prisma.$disconnect();
      await pool.end();
    },
  };
}
