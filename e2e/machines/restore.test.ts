import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { runToEnd, scratchFolder } from "@/e2e/cli/helpers";
import { HOURLY, newSubject, verifies } from "@/e2e/lifecycle/steps";
import { type Installation, testEnvironment } from "@/e2e/support/installation";
import {
  attemptsOf,
  deliveryOnce,
  eventIdsAt,
  holdingReceiver,
  idsOf,
  installationForTest,
  publishMany,
  query,
  untilDelivered,
} from "@/e2e/support/scenario";
import { expireLeases, skipToRetry } from "@/e2e/support/time-travel";
import { startTemporaryCluster } from "@/cli/cluster/cluster";
import { findPrograms } from "@/cli/cluster/programs";
import { migrate } from "@/lib/platform/database/migrate";
import { withClient } from "@/lib/platform/database/with-client";
import { discover } from "@/lib/queue/dispatch/discover";

const programs = await findPrograms({}, undefined, "no");
const runProgram = (name: string, args: string[]) => promisify(execFile)(join(programs, name), args);

/** An empty database in a new cluster, as `owner`, who is a superuser only if it is `postgres`. */
async function databaseInNewCluster(owner: string) {
  const cluster = await startTemporaryCluster({ durable: false });
  onTestFinished(() => cluster.stop());
  await withClient(cluster.url, async (client) => {
    if (owner !== "postgres") await client.query(`create role ${owner} login`);
    await client.query(`create database restored owner ${owner}`);
  });
  return Object.assign(new URL(cluster.url), { username: owner, pathname: "restored" }).href;
}

async function useUpTransactionIds(app: Installation, count: number) {
  await query(app, `do $$ begin for i in 1..${count} loop perform pg_current_xact_id(); commit; end loop; end $$`);
}

test.each([
  { dump: [], restore: [], owner: "postgres" },
  { dump: ["--schema=chasqui"], restore: ["--no-owner"], owner: "managed" },
])("pg_dump $dump, restored in a new cluster by $owner, carries on", async ({ dump, restore, owner }) => {
  const old = await installationForTest();
  await useUpTransactionIds(old, 5000);
  const done = await newSubject(old);
  const delivered = await done.publish();
  await deliveryOnce(old, delivered, { status: "delivered" });
  const failing = await newSubject(old, 500, HOURLY);
  const retrying = await failing.publish();
  const scheduled = await deliveryOnce(old, retrying, { status: "retrying" });
  const holding = await holdingReceiver(old);
  const busy = await newSubject(old, holding, undefined, { max_concurrency: 1 });
  const waiting = await publishMany(old, busy.endpoint.tenant_id, 20);
  await holding.waitForRequests(1);
  const inFlight = waiting.find(({ id }) => id === eventIdsAt(holding)[0]);

  const file = join(await scratchFolder(), "backup.dump");
  await runProgram("pg_dump", ["--format=custom", `--file=${file}`, ...dump, old.databaseUrl]);
  // Whatever the old installation sends from here on is unknown to the backup.
  const stopping = old.stopWorkers();
  holding.release();
  await stopping;
  holding.requests.length = 0;
  failing.receiver.respondWith(200);

  const url = await databaseInNewCluster(owner);
  await runProgram("pg_restore", ["--single-transaction", ...restore, `--dbname=${url}`, file]);
  const refused = await runToEnd(["worker"], { ...testEnvironment(url), CHASQUI_SECRET_KEY: "another".repeat(5) });
  expect(refused).toEqual({ code: 1, output: expect.stringContaining("CHASQUI_SECRET_KEY is not the key") });

  await migrate(url);
  const app = await installationForTest({ env: { DATABASE_URL: url }, worker: false });
  const { pool } = app.services.db;
  // The old cluster's wakes lie in this one's future, and must not hide new ones: only the slow sweep would find those.
  expect(await query(app, "select from chasqui.wake where xid > pg_current_xact_id()::text::bigint")).not.toEqual([]);
  const { snapshot } = await discover(pool, (await discover(pool, null)).snapshot);
  const fresh = await newSubject(app);
  const published = await fresh.publish();
  const { wakes } = await discover(pool, snapshot);
  expect(wakes.flatMap((wake) => wake.endpoint_ids)).toContain(fresh.endpoint.id);

  await expireLeases(app);
  app.startWorker();
  await deliveryOnce(app, published, { status: "delivered" });
  await untilDelivered(app, busy.endpoint.tenant_id, waiting.length);
  expect(eventIdsAt(holding).sort()).toEqual(idsOf(waiting).sort());
  expect(holding.requests.every((request) => verifies(request, busy.endpoint.secret))).toBe(true);
  expect(await attemptsOf(app, inFlight)).toMatchObject([{ status: "sent" }, { status: "acknowledged" }]);

  await deliveryOnce(app, retrying, { status: "retrying", next_retry_at: scheduled.next_retry_at });
  await skipToRetry(app, scheduled.id);
  await deliveryOnce(app, retrying, { status: "delivered", attempts: 2 });

  const later = await app.publish(done.endpoint.tenant_id);
  await deliveryOnce(app, later, { status: "delivered" });
  expect(eventIdsAt(done.receiver)).toEqual([delivered.id, later.id]);
  expect(app.logs.filter((line) => line.includes('"level":"error"'))).toEqual([]);
});
