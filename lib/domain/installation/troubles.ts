import { setTimeout } from "node:timers/promises";
import type { Gauge } from "prom-client";
import {
  databaseTroubleSchema,
  troubleSchema,
  type DatabaseTrouble,
  type Trouble,
} from "@/lib/contracts/history/statistics";
import { isMailStuck } from "@/lib/domain/mail/waiting";
import { ownFailuresOfWorkers } from "@/lib/domain/statistics/workers";
import { outageOf } from "@/lib/platform/database/errors";
import { readingBy } from "@/lib/platform/metrics";
import { sharedPerProcess, type Services } from "@/lib/platform/services";
import { sharedReadings } from "@/lib/platform/shared-readings";
import type { OwnFailure } from "@/lib/protocol/own-failure";

/**
 * Changes nothing, but fails as a write would. A read-only database refuses the delete. The series outgrows its memory
 * and goes to a temporary file of 100 KB, which unlike a row always needs new space on the disk.
 */
const TRIAL_WRITE = `
  delete from chasqui.worker where false;
  set local work_mem = '64kB'; set local temp_tablespaces = '';
  select count(*) from generate_series(1, 7000)`;

/** Every open dashboard asks, so those that ask together share one trial. */
const TRIAL_KEPT_MS = 1000;
const PATIENCE_MS = 1000;
/** A host's quota may stop tables from growing and still allow the trial's file, so real failures count too. */
const DISK_FULL_REMEMBERED_MS = 10_000;

const trialOf = sharedPerProcess(({ db }) => {
  const share = sharedReadings<DatabaseTrouble | undefined>(() => TRIAL_KEPT_MS);
  let latest: DatabaseTrouble | undefined;

  async function tryWriting(): Promise<DatabaseTrouble | undefined> {
    const outage = await db.pool.query(TRIAL_WRITE).then(() => null, outageOf);
    return (latest = databaseTroubleSchema.safeParse(outage).data);
  }

  return (): Promise<DatabaseTrouble | undefined> =>
    Promise.race([share(tryWriting), setTimeout(PATIENCE_MS, latest, { ref: false })]);
});

export async function findDatabaseTrouble(services: Services): Promise<DatabaseTrouble | undefined> {
  const found = await trialOf(services)();
  return found ?? (services.db.msSinceDiskFull() < DISK_FULL_REMEMBERED_MS ? "database_disk_full" : undefined);
}

const OWN_FAILURES: Record<OwnFailure, Trouble> = { proxy: "proxy_unusable", sockets: "out_of_sockets" };

/** A scrape must be answered even if the database has just gone away. */
function orElse<Result>(reading: Promise<Result>, fallback: Result): Promise<Result> {
  return Promise.race([reading.catch(() => fallback), setTimeout(PATIENCE_MS, fallback, { ref: false })]);
}

/** What keeps an installation from its work although its database answers. */
export async function findTroubles(services: Services): Promise<Trouble[]> {
  const [ofDatabase, ownFailures, mailIsStuck] = await Promise.all([
    findDatabaseTrouble(services),
    orElse(ownFailuresOfWorkers(services.db.prisma), []),
    orElse(isMailStuck(services), false),
  ]);
  const ofMail: Trouble | undefined = mailIsStuck ? "mail_stuck" : undefined;
  return [ofDatabase, ...ownFailures.map((failure) => OWN_FAILURES[failure]), ofMail].filter(
    (trouble) => trouble !== undefined,
  );
}

export async function troublesReading(services: Services): Promise<Gauge> {
  const troubles = await findTroubles(services);
  const values = Object.fromEntries(troubleSchema.options.map((cause) => [cause, Number(troubles.includes(cause))]));
  return readingBy("cause", "chasqui_trouble", "1 while this cause keeps Chasqui from its work, 0 if not.", values);
}
