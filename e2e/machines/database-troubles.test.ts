import { existsSync } from "node:fs";
import { mkdir, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startRole } from "@/e2e/cli/helpers";
import { newSubject } from "@/e2e/lifecycle/steps";
import { scrape } from "@/e2e/monitoring/scrape";
import { createApiClient, type ApiClient } from "@/e2e/support/api-client";
import { createTestDatabase } from "@/e2e/support/database";
import { alterDatabase, becomeReadOnly } from "@/e2e/support/database-settings";
import { ADMIN_KEY, testEnvironment, type Installation } from "@/e2e/support/installation";
import { startOwnCluster } from "@/e2e/support/own-cluster";
import { startPgBouncer } from "@/e2e/support/pgbouncer";
import { deliveryOnce, EVENTS, holdingReceiver, installationForTest, query, sampleEvent } from "@/e2e/support/scenario";
import { accountFor, handOver } from "@/cli/cluster/account";
import { troubleSchema, type Trouble } from "@/lib/contracts/history/statistics";
import { createSetupLink } from "@/lib/domain/operators/create-setup-link";
import { migrate } from "@/lib/platform/database/migrate";
import { withClient } from "@/lib/platform/database/with-client";

async function expectInMetrics(api: ApiClient, trouble?: Trouble) {
  const gauges = troubleSchema.options.map((cause) => [`chasqui_trouble{cause="${cause}"}`, Number(cause === trouble)]);
  await expect.poll(() => scrape(api)).toMatchObject({ ...Object.fromEntries(gauges), chasqui_database_up: 1 });
  expect((await api.send("GET", "/readyz")).status).toBe(200);
}

async function expectReported(api: ApiClient, trouble?: Trouble) {
  await expect.poll(async () => (await api.ok("GET", "/v1/status")).troubles).toEqual(trouble ? [trouble] : []);
  await expectInMetrics(api, trouble);
}

async function expectRefusals(api: ApiClient, words: { en: string; es: string }) {
  for (const [language, cause] of Object.entries(words)) {
    const headers = { "accept-language": language };
    for (const answer of [
      await api.send("POST", EVENTS, sampleEvent("acme"), headers),
      await api.send("POST", "/api/v1/app/acme/msg", { eventType: "invoice.paid", payload: {} }, headers),
    ]) {
      expect([answer.status, answer.headers.get("retry-after"), answer.body.code]).toEqual([503, "2", "unavailable"]);
      expect(answer.body.detail).toContain(cause);
    }
  }
}

const READ_ONLY = { en: "is read-only", es: "solo lectura" };

async function onOwnCluster() {
  const cluster = await startOwnCluster();
  onTestFinished(() => cluster.close());
  await migrate(cluster.url);
  const app = await installationForTest({ env: { DATABASE_URL: cluster.url }, worker: false });
  await app.publish("acme");
  return { cluster, app };
}

async function expectDelivery(app: Installation) {
  await deliveryOnce(app, await (await newSubject(app)).publish(), { status: "delivered" });
}

test.each(["direct", "pooled"])(
  "a %s read-only database is named, and all resumes when it takes writes",
  async (route) => {
    const database = await createTestDatabase();
    onTestFinished(() => database.drop());
    const pooler = route === "pooled" ? await startPgBouncer(database.url, {}) : undefined;
    onTestFinished(() => pooler?.close());
    const app = await installationForTest({ env: { DATABASE_URL: pooler?.url ?? database.url } });
    const receiver = await holdingReceiver(app);
    await app.endpoint(receiver.url, { tenant_id: "acme" });
    const inFlight = await app.publish("acme");
    await receiver.waitForRequests(1);
    await expectReported(app.api);

    await becomeReadOnly(database.url);
    receiver.release();
    await expectReported(app.api, "database_read_only");
    await expectRefusals(app.api, READ_ONLY);
    await Promise.all(["/v1/stats", "/v1/deliveries", "/v1/tenants"].map((path) => app.api.ok("GET", path)));

    // This ends no connection, so those made meanwhile still refuse writes.
    await alterDatabase(database.url, { default_transaction_read_only: "off" });
    await expectReported(app.api);
    await deliveryOnce(app, inFlight, { status: "delivered" });
    await expect.poll(async () => (await app.api.send("POST", EVENTS, sampleEvent("acme"))).status).toBe(202);
  },
);

test("PgBouncer's own connections do not stay read-only, even with no worker to wear them out", async () => {
  const owner = await installationForTest({ worker: false });
  const pooler = await startPgBouncer(owner.databaseUrl, { default_pool_size: 1 });
  onTestFinished(() => pooler.close());
  const app = await installationForTest({
    env: { DATABASE_URL: pooler.url, CHASQUI_DATABASE_POOL_SIZE: "1" },
    worker: false,
  });
  await becomeReadOnly(owner.databaseUrl);
  await expectReported(app.api, "database_read_only");
  await app.api.ok("GET", "/v1/tenants");
  await alterDatabase(owner.databaseUrl, { default_transaction_read_only: "off" });
  expect((await app.api.send("POST", EVENTS, sampleEvent("acme"))).status).toBe(202);
});

test("a standby is named, until it is promoted", async () => {
  const { cluster, app } = await onOwnCluster();
  await cluster.restartWith({ "standby.signal": "" });
  app.startWorker();
  await expectReported(app.api, "database_read_only");
  await expectRefusals(app.api, READ_ONLY);
  await withClient(cluster.url, (client) => client.query("select pg_promote()"));
  await expectDelivery(app);
  await expectReported(app.api);
});

test("processes start on a read-only database, and an operator who is signed in can read why nothing is sent", async () => {
  const app = await installationForTest({ worker: false });
  const operator = { email: "ops@example.com", password: "a long password" };
  const token = new URL((await createSetupLink(app.services))!).hash.slice(1);
  await app.api.ok("POST", "/v1/operator-links/redeem", { token, name: "Operations", ...operator });
  const { headers } = await app.api.send("POST", "/api/auth/sign-in/email", operator);
  const cookie = headers.getSetCookie()[0]!.split(";")[0]!;
  await becomeReadOnly(app.databaseUrl);

  const env = testEnvironment(app.databaseUrl);
  const [web, worker] = await Promise.all([startRole("web", env), startRole("worker", env)]);
  const browser = createApiClient(web.url, undefined, { cookie });
  await expectReported(browser, "database_read_only");
  await expectInMetrics(createApiClient(worker.url, undefined), "database_read_only");
  for (const path of ["sign-in/email", "sign-out"]) {
    const { body } = await browser.send("POST", `/api/auth/${path}`, path === "sign-out" ? undefined : operator);
    expect(body.detail).toContain(READ_ONLY.en);
  }

  await alterDatabase(app.databaseUrl, { default_transaction_read_only: "off" });
  await expectReported(createApiClient(web.url, ADMIN_KEY));
  await expectDelivery(app);
});

test.runIf(existsSync("/dev/full"))("a full disk is named while nobody publishes", async () => {
  const { cluster, app } = await onOwnCluster();
  // PostgreSQL names a temporary file after its process. This one leads to a device that is always full.
  const folder = join(cluster.folder, "data/base/pgsql_tmp");
  await mkdir(folder, { recursive: true });
  handOver(folder, accountFor(cluster.folder));
  const [{ pid }] = await query(app, "select pg_backend_pid() as pid");
  await symlink("/dev/full", join(folder, `pgsql_tmp${pid}.0`));
  await expectReported(app.api, "database_disk_full");
  await rm(folder, { recursive: true });
  await expectReported(app.api);
});

test("so is a host's quota, which only a write that grows a table meets", async () => {
  const app = await installationForTest({ worker: false });
  await app.publish("acme");
  await query(
    app,
    `create function refuse() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
     create trigger refuse before insert on chasqui.event execute function refuse()`,
  );
  await expectRefusals(app.api, { en: "disk is full", es: "está lleno" });
  await expectReported(app.api, "database_disk_full");
});
