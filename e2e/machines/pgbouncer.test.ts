import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { newIdempotencyKey } from "@/e2e/support/furnished-tenant";
import { HOURLY, newSubject, ONE_ATTEMPT } from "@/e2e/lifecycle/steps";
import type { Json } from "@/e2e/support/api-client";
import { createEmptyDatabase, type TestDatabase } from "@/e2e/support/database";
import { type Installation, startInstallation, testEnvironment } from "@/e2e/support/installation";
import { IN_TURN, type PgBouncer, startPgBouncer } from "@/e2e/support/pgbouncer";
import { type ChasquiProcess, READY, spawnChasqui } from "@/e2e/support/processes";
import { deliveryOnce, ENDPOINTS, eventIdsAt, idsOf, newTenant, publishMany, times } from "@/e2e/support/scenario";
import { skipToRetry } from "@/e2e/support/time-travel";
import { createSetupLink } from "@/lib/domain/operators/create-setup-link";
import { withClient } from "@/lib/platform/database/with-client";

// With a single server connection, a transaction that waited for a query outside itself would never end.
// Without a direct URL, the migration goes through the pooler too, and workers find new work by polling.
describe.each([
  { direct: true, serverConnections: 3 },
  { direct: false, serverConnections: 1 },
])("through $serverConnections server connections, with a direct URL: $direct", ({ direct, serverConnections }) => {
  let database: TestDatabase;
  let pooler: PgBouncer;
  let workers: ChasquiProcess[] = [];
  let app: Installation;
  const askServer = (sql: string) => withClient(database.url, async (client) => (await client.query(sql)).rows);

  beforeAll(async () => {
    database = await createEmptyDatabase();
    const name = new URL(database.url).pathname.slice(1);
    await askServer(`alter database ${name} set timezone = 'America/Caracas'`);
    await askServer(`alter database ${name} set datestyle = 'SQL, DMY'`);
    pooler = await startPgBouncer(database.url, { default_pool_size: serverConnections, ...IN_TURN });
    const env = { DATABASE_URL: pooler.url, CHASQUI_DIRECT_DATABASE_URL: direct ? database.url : undefined };
    workers = times(2, () => spawnChasqui(["worker"], { ...testEnvironment(pooler.url), ...env }));
    await Promise.all(workers.map((worker) => worker.waitForOutput(READY.worker)));
    app = await startInstallation({ env, worker: false });
  });

  afterAll(async () => {
    await Promise.all(workers.map((worker) => worker.stop("SIGKILL")));
    await app?.close();
    await pooler?.close();
    await database.drop();
  });

  test("two workers that start at once on an empty database migrate it and leave no lock", async () => {
    await expect.poll(() => askServer("select from chasqui.worker")).toHaveLength(2);
    const locks = `select from pg_locks l join pg_database d on d.oid = l.database
                   where l.locktype = 'advisory' and d.datname = current_database()`;
    await expect.poll(() => askServer(locks)).toEqual([]);
  });

  test.runIf(direct)("each worker listens on a connection of its own", async () => {
    const listeners = "select from pg_stat_activity where datname = current_database() and query ilike 'listen %'";
    await expect.poll(() => askServer(listeners)).toHaveLength(2);
  });

  test("concurrent publishes are each delivered once", async () => {
    const subject = await newSubject(app);
    const singles = times(40, () => app.publish(subject.endpoint.tenant_id, {}, newIdempotencyKey()));
    const batches = times(4, () => publishMany(app, subject.endpoint.tenant_id, 100));
    const events = (await Promise.all([...singles, ...batches])).flat();
    await subject.drained();
    expect(eventIdsAt(subject.receiver).sort()).toEqual(idsOf(events).sort());
  });

  test("a retry keeps its schedule, and the API and the CSV export give true times", async () => {
    const start = Date.now() - 1;
    const subject = await newSubject(app, 500, HOURLY);
    const event = await subject.publish();
    const delivery = await deliveryOnce(app, event, { status: "retrying" });
    const csv = await app.api.send("GET", `/v1/deliveries?format=csv&endpoint_id=${subject.endpoint.id}`);
    const [row] = parse<Json>(csv.text, { columns: true });
    expect(row).toMatchObject({ id: delivery.id, next_retry_at: delivery.next_retry_at });
    const instants = [subject.endpoint.created_at, event.occurred_at, row.created_at, row.last_attempt_at];
    for (const instant of [...instants.map(Date.parse), Date.parse(row.next_retry_at) - 3_600_000]) {
      expect(instant).toBeGreaterThanOrEqual(start);
      expect(instant).toBeLessThanOrEqual(Date.now());
    }
    subject.receiver.respondWith(200);
    await skipToRetry(app, delivery.id);
    await deliveryOnce(app, event, { status: "delivered", attempts: 2 });
  });

  test("concurrent transactions with one idempotency key make one endpoint", async () => {
    const [fields, key] = [{ tenant_id: newTenant(), url: (await app.receiver()).url }, newIdempotencyKey()];
    const answers = await Promise.all(times(8, () => app.api.ok("POST", ENDPOINTS, fields, key)));
    expect(idsOf(await app.api.all(`${ENDPOINTS}?tenant_id=${fields.tenant_id}`))).toEqual([
      ...new Set(idsOf(answers)),
    ]);
    await app.api.ok("DELETE", `/v1/tenants/${fields.tenant_id}`);
    expect(await app.api.all(`${ENDPOINTS}?tenant_id=${fields.tenant_id}`)).toEqual([]);
  });

  test("a replay and a bulk replay are sent", async () => {
    const subject = await newSubject(app, 400, ONE_ATTEMPT);
    const events = await publishMany(app, subject.endpoint.tenant_id, 5);
    await subject.drained();
    subject.receiver.respondWith(200);
    expect((await subject.replay(events[0])).status).toBe(202);
    await subject.drained();
    await subject.post("replays", { since: "1970-01-01T00:00:00Z", reason: "Outage" }, newIdempotencyKey());
    await expect.poll(() => subject.deliveries("status=delivered")).toHaveLength(5);
    expect(eventIdsAt(subject.receiver).slice(5).sort()).toEqual(idsOf(events).sort());
  });

  test("an operator joins and signs in", async () => {
    const browser = app.as(undefined, { origin: app.url });
    const operator = { email: "ops@example.com", password: "a long password" };
    const token = new URL((await createSetupLink(app.services))!).hash.slice(1);
    await browser.ok("POST", "/v1/operator-links/redeem", { token, name: "Operations", ...operator });
    const signedIn = await browser.send("POST", "/api/auth/sign-in/email", operator);
    const cookie = signedIn.headers.getSetCookie()[0]!.split(";")[0]!;
    expect(await browser.ok("GET", "/v1/me", undefined, { cookie })).toMatchObject({ actor: { name: "Operations" } });
  });

  test("the workers stop cleanly, having logged no fault", async () => {
    expect(await Promise.all(workers.map((worker) => worker.stop()))).toMatchObject([{ code: 0 }, { code: 0 }]);
    expect([...workers.map((worker) => worker.output()), ...app.logs].join("")).not.toMatch(/"level":"(warn|error)"/);
  });
});
