import { expect, onTestFinished, test } from "vitest";
import { startRole } from "@/e2e/cli/helpers";
import { newSubject } from "@/e2e/lifecycle/steps";
import { createApiClient } from "@/e2e/support/api-client";
import { alterDatabase } from "@/e2e/support/database-settings";
import { ADMIN_KEY, testEnvironment, type Installation } from "@/e2e/support/installation";
import { startPgBouncer } from "@/e2e/support/pgbouncer";
import { attemptsOf, deliveryOnce, EVENTS, installationForTest, query, sampleEvent } from "@/e2e/support/scenario";

/** Makes each insert into a table take this long. Gives a function that ends that. */
async function slowDown(app: Installation, table: string, seconds: number) {
  await query(
    app,
    `create table if not exists slow as select ${seconds} as seconds;
     create or replace function dawdle() returns trigger language plpgsql as $$
       begin perform pg_sleep(seconds) from slow; return null; end $$;
     create trigger dawdle after insert on chasqui.${table} for each row execute function dawdle()`,
  );
  return () => query(app, "delete from slow");
}

async function expectStoredOnce(app: Installation, meanwhile?: () => Promise<unknown>) {
  const subject = await newSubject(app);
  const event = await subject.publish();
  await meanwhile?.();
  await deliveryOnce(app, event, { status: "delivered" });
  expect(await attemptsOf(app, event)).toHaveLength(1);
  expect(subject.receiver.requests).toHaveLength(1);
}

test("the host's statement_timeout is a 503 that says so, from both APIs of a real web process", async () => {
  const app = await installationForTest({ worker: false });
  await app.api.ok("PUT", "/v1/tenants/acme", { name: "Acme" });
  await slowDown(app, "event", 60);
  const speedUp = await slowDown(app, "endpoint", 60);
  await alterDatabase(app.databaseUrl, { statement_timeout: "1s" });
  const api = createApiClient((await startRole("web", testEnvironment(app.databaseUrl))).url, ADMIN_KEY);
  const answers = await Promise.all([
    api.send("POST", EVENTS, sampleEvent("acme")),
    api.send("POST", "/v1/webhook-endpoints", { tenant_id: "acme", url: (await app.receiver()).url }),
    api.send("POST", "/api/v1/app/acme/msg", { eventType: "invoice.paid", payload: {} }),
  ]);
  for (const { status, headers, body } of answers) {
    expect([status, headers.get("retry-after"), body.code]).toEqual([503, "2", "unavailable"]);
    expect(body.detail).toContain("time limit");
  }
  await speedUp();
  await api.ok("POST", EVENTS, sampleEvent("acme"));
  expect(await api.all(`${EVENTS}?tenant_id=acme`)).toHaveLength(1);
});

test.each(["direct", "pooled"])(
  "a %s worker stores a result that always takes longer than the limit",
  async (route) => {
    const app = await installationForTest({ worker: false });
    await slowDown(app, "attempt", 1);
    const pooler = route === "pooled" ? await startPgBouncer(app.databaseUrl, {}) : undefined;
    onTestFinished(() => pooler?.close());
    await alterDatabase(app.databaseUrl, { statement_timeout: "700ms" });
    const worker = app.startWorker({ DATABASE_URL: pooler?.url ?? app.databaseUrl });
    await expectStoredOnce(app);
    await worker.stop();
  },
);

test("a worker keeps a result whose statement an administrator cancels", async () => {
  const app = await installationForTest();
  const speedUp = await slowDown(app, "attempt", 60);
  const sleeping = "from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
  await expectStoredOnce(app, async () => {
    await expect.poll(() => query(app, `select ${sleeping}`)).toHaveLength(1);
    await speedUp();
    await query(app, `select pg_cancel_backend(pid) ${sleeping}`);
  });
});

test("PgBouncer's query_timeout is a 503 too", async () => {
  const owner = await installationForTest({ worker: false });
  const pooler = await startPgBouncer(owner.databaseUrl, { query_timeout: 2 });
  onTestFinished(() => pooler.close());
  const app = await installationForTest({ env: { DATABASE_URL: pooler.url }, worker: false });
  await slowDown(owner, "event", 60);
  const { status, headers } = await app.api.send("POST", EVENTS, sampleEvent("acme"));
  expect([status, headers.get("retry-after")]).toEqual([503, "2"]);
});
