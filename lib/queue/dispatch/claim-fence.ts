import { setTimeout } from "node:timers/promises";
import { unavailable } from "@/lib/contracts/common/problems";
import type { Database } from "@/lib/platform/database/connect";
import { raw } from "@/lib/platform/database/sql";

// A claim that began before a pause committed cannot see it, so the pause has to outwait that claim. Each claim shares one
// lock, which nobody ever asks for alone: behind such a request, a single frozen worker would stop all the others. The lock
// only shows in pg_locks which claims are under way.

const LOCK = { space: 0x63_68_61_73, key: 1 };
const LOOK_EVERY_MS = 2;
/** A claim whose worker has not read it by now is ended. It rolls back, and so arms nothing. */
const FROZEN_MS = 2000;
/** Longer than a claim can wait for a lock. */
const PATIENCE_MS = 15_000;

/** For the claim, ahead of the statement that reads the pauses. */
export const ANNOUNCE_CLAIM = `perform pg_advisory_xact_lock_shared(${LOCK.space}, ${LOCK.key})`;

const CLAIMS_UNDER_WAY = raw(`pg_locks
  where locktype = 'advisory' and (classid, objid, objsubid) = (${LOCK.space}, ${LOCK.key}, 2)
    and database = (select oid from pg_database where datname = current_database())`);

async function listClaims({ prisma }: Database): Promise<string[]> {
  const rows = await prisma.$queryRaw<{ id: string }[]>`select virtualtransaction as id from ${CLAIMS_UNDER_WAY}`;
  return rows.map(({ id }) => id);
}

async function endFrozenClaims({ prisma }: Database, ids: string[]): Promise<void> {
  await prisma.$executeRaw`
    select pg_terminate_backend(pid, 1000) from pg_stat_activity
    where usename = session_user and wait_event_type = 'Client'
      and pid in (select pid from ${CLAIMS_UNDER_WAY} and virtualtransaction = any(${ids}))`;
}

/** Resolves once every claim that is under way has ended. Later ones go on meanwhile. */
export async function outwaitClaims(db: Database): Promise<void> {
  const startedAt = performance.now();
  let earlier = await listClaims(db);
  while (earlier.length > 0) {
    const waitedMs = performance.now() - startedAt;
    if (waitedMs > PATIENCE_MS) throw unavailable("database_timeout");
    if (waitedMs > FROZEN_MS) await endFrozenClaims(db, earlier);
    await setTimeout(Math.max(LOOK_EVERY_MS, waitedMs / 20));
    const current = await listClaims(db);
    earlier = earlier.filter((id) => current.includes(id));
  }
}
