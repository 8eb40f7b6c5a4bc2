import { clock } from "@/lib/platform/clock";
import type { Database } from "./connect";
import { databaseNow } from "./sql";

/** Often, because the monotonic clock stands still while a machine is suspended, and a failover brings another clock. */
const READ_EVERY_MS = 1000;

export function readDatabaseClock({ prisma }: Database): Promise<void> {
  return clock.setBy(async () => (await databaseNow(prisma)).getTime());
}

/** Runs `work` with `clock` set to the database's, and keeps it so. */
export async function followingDatabaseClock<T>(db: Database, work: () => Promise<T>): Promise<T> {
  // The first reading waits for a connection, which makes it a rough one.
  await readDatabaseClock(db);
  await readDatabaseClock(db);

  let reading: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    // While the database is away the clock runs on. Whatever needs the database reports the outage.
    reading ??= Promise.allSettled([readDatabaseClock(db)]).then(() => (reading = undefined));
  }, READ_EVERY_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
