import { test, vi, type TestContext } from "vitest";
import { createTestDatabase } from "@/e2e/support/database";
import { startDatabaseLink } from "@/e2e/support/database-link";
import { startInstallation } from "@/e2e/support/installation";
import { startPgBouncer } from "@/e2e/support/pgbouncer";
import {
  attemptsOf,
  countDeliveries,
  eventIdsAt,
  EVENTS,
  eventsOf,
  holdingReceiver,
  query,
  refusal,
  sampleEvent,
  times,
} from "@/e2e/support/scenario";
import { transact } from "@/lib/domain/transact";
import { isDatabaseUnavailable } from "@/lib/platform/database/errors";
import { withClient } from "@/lib/platform/database/with-client";

// Each of these waits out a deadline, some of them PostgreSQL's own, so they wait together.
vi.setConfig({ maxConcurrency: 10 });

const SILENCE_MS = 2000;
const UNAVAILABLE = [503, "unavailable"];
const ROUTES = [{ pooled: false }, { pooled: true }];

async function linkedInstallation({ onTestFinished }: TestContext, { worker = false, pooled = false } = {}) {
  const database = await createTestDatabase();
  const pooler = pooled ? await startPgBouncer(database.url, {}) : undefined;
  const link = await startDatabaseLink((pooler ?? database).url);
  const CHASQUI_TEST_TIMING = JSON.stringify({ silenceMs: SILENCE_MS });
  const app = await startInstallation({ env: { DATABASE_URL: link.url, CHASQUI_TEST_TIMING }, worker });
  onTestFinished(async () => {
    await app.close();
    await link.cut();
    await pooler?.close();
    await database.drop();
  });
  return { app, link, directUrl: database.url };
}

test.concurrent.for(["freeze", "blackHole"] as const)(
  "after a %s every call gets 503, the worker keeps its result, and all goes on once the database is back",
  async (silence, context) => {
    const { expect } = context;
    const { app, link } = await linkedInstallation(context, { worker: true });
    const receiver = await holdingReceiver(app);
    const { tenant_id } = await app.endpoint(receiver.url);
    const before = await app.publish(tenant_id);
    await receiver.waitForRequests(1);
    // Fills the pool, so that most of its connections die unused.
    await Promise.all(times(10, () => query(app, "select pg_sleep(0.1)")));

    link[silence]();
    receiver.release();
    const publish = () => app.api.send("POST", EVENTS, sampleEvent(tenant_id), { "idempotency-key": "again" });
    const answers = await Promise.all([
      publish(),
      app.api.send("GET", "/v1/deliveries"),
      app.api.send("PUT", `/v1/tenants/${tenant_id}`, { name: "Renamed" }),
      app.api.send("GET", "/readyz"),
    ]);
    expect(answers.map(refusal)).toEqual(times(4, () => UNAVAILABLE));
    await expect.poll(() => app.services.db.pool.totalCount).toBe(0);

    await link.restore();
    const after = await publish();
    expect(after.status).toBe(202);
    await expect.poll(() => countDeliveries(app, tenant_id, "delivered")).toBe(2);
    expect(eventIdsAt(receiver)).toEqual([before.id, after.body.id]);
    expect(await attemptsOf(app, before)).toHaveLength(1);
  },
);

test.concurrent("a worker stops although its database is silent", async (context) => {
  const { app, link } = await linkedInstallation(context, { worker: true });
  const listeners = "select from pg_stat_activity where datname = current_database() and query like 'listen %'";
  await context.expect.poll(() => query(app, listeners)).toHaveLength(1);
  link.blackHole();
  await app.stopWorkers();
  context.expect(app.logs.join("")).toContain("Cannot sign off");
});

test.concurrent.for(ROUTES)(
  "a statement that is slow, not lost, may outlast the deadline (%o)",
  async (route, context) => {
    const { app } = await linkedInstallation(context, route);
    const seconds = (2.4 * SILENCE_MS) / 1000;
    context.expect(await query(app, "select 1 as done from pg_sleep($1)", seconds)).toEqual([{ done: 1 }]);
  },
);

test.concurrent("a publish that cannot get a lock gets 503, and is not stored later", async (context) => {
  const { app, directUrl } = await linkedInstallation(context);
  await withClient(directUrl, async (client) => {
    await client.query("begin; lock table chasqui.event");
    context.expect(refusal(await app.api.send("POST", EVENTS, sampleEvent("acme")))).toEqual(UNAVAILABLE);
    const waiting = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
    context.expect(await query(app, waiting)).toEqual([]);
  });
  context.expect(await eventsOf(app, "acme")).toEqual([]);
});

test.concurrent.for(ROUTES)("a process cut off inside a transaction loses its locks (%o)", async (route, context) => {
  const { app, link, directUrl } = await linkedInstallation(context, route);
  const failure = await transact(app.services, async (tx) => {
    await tx.$executeRaw`lock table chasqui.tenant`;
    link.blackHole();
    await withClient(directUrl, (client) => client.query("select from chasqui.tenant"));
  }).catch((error: unknown) => error);
  context.expect(isDatabaseUnavailable(failure), String(failure)).toBe(true);
});

test.concurrent("the limits on a transaction do not stay on its connection", async (context) => {
  const app = await startInstallation({ env: { CHASQUI_DATABASE_POOL_SIZE: "2" }, worker: false });
  context.onTestFinished(() => app.close());
  await app.api.ok("PUT", "/v1/tenants/acme", { name: "Acme" });
  await app.publish("acme");
  const changed = `select name from pg_settings, pg_sleep(0.1) where name like '%timeout' and setting <> reset_val`;
  context.expect(await Promise.all(times(2, () => query(app, changed)))).toEqual([[], []]);
});
