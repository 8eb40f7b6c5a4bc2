import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { Log } from "@/lib/platform/log";
import type { Settings } from "@/lib/platform/settings";
import { CONNECT_TIMEOUT_MS, connectTimeoutMs, DatabaseClient, type ClientOptions } from "./client";
import { outageOf } from "./errors";
import { PrismaClient, type Prisma } from "./generated/client";
import { createSilenceWatch } from "./silence";
import { readDatabaseUrl } from "./url";

export type Transaction = Prisma.TransactionClient;

export interface Database {
  /**
   * Connections that no read can take: a web process commits publishes and answers health checks on them, and a worker
   * claims, settles and renews. A small pool has none to set apart, and then this is `pool`.
   */
  reserved: pg.Pool;
  /** For the queue's other routines. Everything else goes through `prisma`, on the same connections. */
  pool: pg.Pool;
  prisma: PrismaClient;
  /** Since a statement of this process last failed for want of space; infinite if none has. */
  msSinceDiskFull(): number;
  close(): Promise<void>;
}

/** A web process's two commits and its health checks then each have one, as do a worker's claims, results and leases. */
const RESERVED_CONNECTIONS = 3;

/**
 * A connection keeps the read-only default that it began with, and stays on a server that has been demoted. So one that
 * refuses writes is used only once, and the first connection after the trouble is a new one.
 */
function retire(client: DatabaseClient): void {
  // A pooler closes its own connection to the server only when it is left in the middle of a transaction.
  if (client.getTransactionStatus() === "I") client.connection.query("begin");
  void client.hangUp();
}

export function connect(settings: Settings, log: Log): Database {
  const { databaseUrl, obeysDatabaseTimeLimits: obeysTimeLimits } = settings;
  const options: ClientOptions = { url: readDatabaseUrl(databaseUrl), name: "chasqui", obeysTimeLimits };
  // A little over what a client allows itself, so that the pool breaks off none of its tries.
  const waitMs = Math.max(connectTimeoutMs(options) * options.url.servers.length, CONNECT_TIMEOUT_MS) + 100;
  const watchForSilence = createSilenceWatch(options, settings.timing.silenceMs);
  let diskFullAt = -Infinity;

  class PoolClient extends DatabaseClient {
    constructor() {
      super(options);
    }
  }

  function openPool(max: number): pg.Pool {
    const pool = new pg.Pool({
      Client: PoolClient,
      max,
      connectionTimeoutMillis: waitMs,
      // A connection keeps the plans of the routines that it has run.
      idleTimeoutMillis: 60_000,
    });
    pool.on("error", (err) => log.warn({ err }, "An idle database connection was lost"));
    pool.on("connect", (client) => {
      if (!(client instanceof PoolClient)) return;
      watchForSilence(client);
      client.connection.prependListener("errorMessage", (error: Error) => {
        const outage = outageOf(error);
        if (outage === "database_read_only") client.readOnly = true;
        if (outage === "database_disk_full") diskFullAt = performance.now();
      });
    });
    pool.on("release", (_error, client) => {
      if (client instanceof PoolClient && client.readOnly) retire(client);
    });
    return pool;
  }

  const setApart = settings.databasePoolSize >= 2 * RESERVED_CONNECTIONS ? RESERVED_CONNECTIONS : 0;
  const pool = openPool(settings.databasePoolSize - setApart);
  const reserved = setApart > 0 ? openPool(setApart) : pool;

  const prisma = new PrismaClient({
    adapter: new PrismaPg(pool, { schema: "chasqui" }),
    errorFormat: "minimal",
    transactionOptions: { maxWait: waitMs, timeout: 60_000 },
  });
  return {
    reserved,
    pool,
    prisma,
    msSinceDiskFull: () => performance.now() - diskFullAt,
    async close(): Promise<void> {
      await prisma.$disconnect();
      await Promise.all([...new Set([pool, reserved])].map((each) => each.end()));
    },
  };
}
