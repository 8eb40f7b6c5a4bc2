import { setTimeout } from "node:timers/promises";
import type { Gauge } from "prom-client";
import { unavailable } from "@/lib/contracts/common/problems";
import { reading } from "@/lib/platform/metrics";
import { sharedPerProcess, type Services } from "@/lib/platform/services";
import { sharedReadings } from "@/lib/platform/shared-readings";

/** A database that has been cut off gives no error, only silence. */
const PATIENCE_MS = 3000;

/** Those who ask together share one query, so that a flood of them takes one connection and no more. */
const installationOf = sharedPerProcess(({ db }) => {
  const share = sharedReadings<number | null>(() => 0);
  return (): Promise<number | null> =>
    share(async () => (await db.reserved.query("select from chasqui.installation")).rowCount);
});

/** The row is written after the migrations, so finding it shows both that they ran and that the database answers. */
export async function isReady(services: Services): Promise<boolean> {
  const silence = setTimeout(PATIENCE_MS, null, { ref: false });
  try {
    const rows = await Promise.race([installationOf(services)(), silence]);
    if (rows === null) throw new Error(`No answer in ${PATIENCE_MS} ms`);
    return rows > 0;
  } catch (err) {
    services.log.warn({ err }, "Not ready: the database is not answering");
    return false;
  }
}

export async function checkReadiness(services: Services): Promise<void> {
  if (!(await isReady(services))) throw unavailable("database_away");
}

export function databaseUpReading(ready: boolean): Gauge {
  return reading("chasqui_database_up", "1 if the database answers this process, 0 if not.", Number(ready));
}
