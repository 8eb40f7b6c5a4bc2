import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { newSubject, ONE_ATTEMPT } from "@/e2e/lifecycle/steps";
import { createEmptyDatabase } from "@/e2e/support/database";
import { alterDatabase, UNUSUAL_SETTINGS } from "@/e2e/support/database-settings";
import { newIdempotencyKey } from "@/e2e/support/furnished-tenant";
import { startPgBouncer } from "@/e2e/support/pgbouncer";
import { eventIdsAt, idsOf, installationForTest, publishMany, query } from "@/e2e/support/scenario";
import { migrate } from "@/lib/platform/database/migrate";

describe.each(["direct", "pooled"])("on a %s connection", (route) => {
  /** Migrated under these settings too. With one server connection, every client of the pooler shares it. */
  async function installationOn(settings: Record<string, string>) {
    const database = await createEmptyDatabase();
    onTestFinished(() => database.drop());
    await alterDatabase(database.url, settings);
    const pooler = route === "pooled" ? await startPgBouncer(database.url, { default_pool_size: 1 }) : undefined;
    onTestFinished(() => pooler?.close());
    const DATABASE_URL = pooler?.url ?? database.url;
    await migrate(DATABASE_URL);
    return installationForTest({ env: { DATABASE_URL } });
  }

  test.each([
    ["Supabase's extra_float_digits", { extra_float_digits: "0" }],
    ["every setting unusual", UNUSUAL_SETTINGS],
  ])("with %s, a bulk replay sends everything and numbers are exact", async (_name, settings) => {
    const app = await installationOn(settings);
    const rate_limit_per_second = 100_000 / 3;
    const subject = await newSubject(app, 400, ONE_ATTEMPT, { rate_limit_per_second, max_concurrency: 2 });
    expect(await app.api.ok("GET", subject.path)).toMatchObject({ rate_limit_per_second });
    const events = await publishMany(app, subject.endpoint.tenant_id, 30);
    await subject.drained();
    subject.receiver.respondWith(200);
    await subject.post("replays", { since: "1970-01-01T00:00:00Z", reason: "Outage" }, newIdempotencyKey());
    await expect.poll(() => subject.deliveries("status=delivered")).toHaveLength(30);
    expect(eventIdsAt(subject.receiver).slice(30).sort()).toEqual(idsOf(events).sort());
  });

  test.each([
    ["off", "on"],
    ["remote_apply", "remote_apply"],
  ])("with synchronous_commit %s, an event commits with %s, and other clients keep theirs", async (host, ours) => {
    const hosts = { synchronous_commit: host, default_transaction_isolation: "serializable" };
    const app = await installationOn(hosts);
    const SEEN =
      "current_setting('synchronous_commit') as commit, current_setting('transaction_isolation') as isolation";
    await query(
      app,
      `create table public.seen (commit text, isolation text);
       create function public.note() returns trigger language plpgsql as $$
         begin insert into public.seen select ${SEEN}; return null; end $$;
       create constraint trigger note after insert on chasqui.event initially deferred for each row execute function public.note()`,
    );
    await app.publish("acme");
    expect(await query(app, "table public.seen")).toEqual([{ commit: ours, isolation: "read committed" }]);

    const other = new pg.Client(app.services.settings.databaseUrl);
    await other.connect();
    onTestFinished(() => other.end());
    expect((await other.query(`select ${SEEN}`)).rows).toEqual([{ commit: host, isolation: "serializable" }]);
  });
});
