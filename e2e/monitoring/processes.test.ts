import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { newInstallation, runToEnd, startChasqui, startRole } from "@/e2e/cli/helpers";
import { createApiClient, type Json } from "@/e2e/support/api-client";
import { startDatabaseLink } from "@/e2e/support/database-link";
import { ADMIN_KEY, testEnvironment } from "@/e2e/support/installation";
import { freePort, type ChasquiProcess } from "@/e2e/support/processes";
import { EVENTS, holdingReceiver, sampleEvent, times, useInstallation } from "@/e2e/support/scenario";
import { expireLeases } from "@/e2e/support/time-travel";
import { affordableSockets } from "@/lib/platform/process-limits";
import { backlogOf, scrape } from "./scrape";

const app = await useInstallation({ worker: false });

async function startMonitored(role: "web" | "worker", databaseUrl = app.databaseUrl, key?: string) {
  const { child, env, url } = await startRole(role, testEnvironment(databaseUrl));
  const client = createApiClient(url, key);
  return { child, env, url, client, statusOf: async (path: string) => (await client.send("GET", path)).status };
}

/** Throws if a line is not JSON. */
function linesOf(child: ChasquiProcess): Json[] {
  const lines = child.output().trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}

async function heldAttempt() {
  const receiver = await holdingReceiver(app);
  const { tenant_id } = await app.endpoint(receiver.url);
  await app.publish(tenant_id);
  await receiver.waitForRequests(1);
  return { receiver, tenant_id };
}

test("the rules use only metrics that are exported, and the docs cover every rule and metric", async () => {
  const [web, worker] = await Promise.all([
    startMonitored("web", app.databaseUrl, ADMIN_KEY),
    startMonitored("worker"),
  ]);
  const answers = await Promise.all([web, worker].map(({ client }) => client.send("GET", "/metrics")));
  const text = answers.map((answer) => answer.text).join("\n");
  const exported = [...new Set(text.match(/(?<=^# TYPE )chasqui_\w+/gm))];
  const rules = readFileSync("deploy/prometheus/alerts.yml", "utf8");
  const docs = readFileSync("docs/monitoring.md", "utf8");

  const used = rules.match(/\bchasqui_\w+/g) ?? [];
  expect(used.length).toBeGreaterThan(10);
  expect(used.filter((name) => !exported.includes(name))).toEqual([]);
  for (const result of /result=~"(.*?)"/.exec(rules)![1]!.split("|")) expect(text).toContain(`{result="${result}"}`);
  for (const name of [...exported, ...rules.match(/(?<=alert: )\w+/g)!]) expect(docs).toContain(`\`${name}\``);
});

test("both roles keep answering through an outage, and log it in a few lines of JSON", async () => {
  const link = await startDatabaseLink(app.databaseUrl);
  onTestFinished(() => link.cut());
  const newKey = () => app.api.ok("POST", "/v1/api-keys", { name: "Prometheus", scope: "read" });
  const [used, revoked, unused] = [await newKey(), await newKey(), await newKey()];
  const [web, worker] = await Promise.all([
    startMonitored("web", link.url, used.key),
    startMonitored("worker", link.url),
  ]);
  const scrapeWith = async ({ key }: Json) => (await createApiClient(web.url, key).send("GET", "/metrics")).status;
  const { receiver, tenant_id } = await heldAttempt();
  expect(await scrape(web.client)).toMatchObject(backlogOf({ sending: 1 }));
  expect(await scrape(worker.client)).toMatchObject({
    chasqui_worker_in_flight: 1,
    chasqui_worker_slots: affordableSockets(),
  });
  expect([await worker.statusOf("/readyz?fresh"), await worker.statusOf("/v1/me")]).toEqual([200, 404]);
  expect(await scrapeWith(revoked)).toBe(200);
  await app.api.ok("DELETE", `/v1/api-keys/${revoked.id}`);
  expect(await scrapeWith(revoked)).toBe(401);

  await link.cut();
  receiver.release();
  await expect
    .poll(() => scrape(worker.client))
    .toMatchObject({
      chasqui_database_up: 0,
      chasqui_worker_in_flight: 0,
      chasqui_worker_unsettled_results: 1,
      'chasqui_attempts_total{result="acknowledged"}': 1,
      'chasqui_attempts_total{result="timeout"}': 0,
      chasqui_attempt_duration_seconds_count: 1,
      'chasqui_first_attempt_delay_seconds_bucket{le="60"}': 1,
    });
  const blind = await scrape(web.client);
  expect([blind.chasqui_database_up, blind.chasqui_live_workers]).toEqual([0, undefined]);
  expect(blind.process_resident_memory_bytes).toBeGreaterThan(0);
  expect([await scrapeWith(revoked), await scrapeWith(unused)]).toEqual([503, 503]);
  for (const { statusOf } of [web, worker]) {
    expect([await statusOf("/healthz"), await statusOf("/readyz")]).toEqual([200, 503]);
  }
  const publisher = createApiClient(web.url, ADMIN_KEY);
  for (const event of times(100, () => sampleEvent(tenant_id))) {
    expect((await publisher.send("POST", EVENTS, event)).status).toBe(503);
  }
  await worker.child.waitForOutput(/Keeping results until the database answers/);

  await link.restore();
  await expect
    .poll(() => scrape(worker.client))
    .toMatchObject({ chasqui_database_up: 1, chasqui_worker_unsettled_results: 0 });
  await expect.poll(() => scrape(web.client)).toMatchObject(backlogOf({}));
  for (const [role, { child }] of Object.entries({ web, worker })) {
    await child.stop();
    const lines = linesOf(child);
    for (const line of lines) expect(line).toMatchObject({ role, pid: child.pid, time: expect.any(String) });
    expect(lines.length).toBeLessThan(50);
    expect(lines.at(-1).msg).toBe("Stopped");
  }
  expect(web.child.output()).toContain("The database is not answering");
});

test("a worker answers while it drains, and does not start on a port that is taken", async () => {
  const worker = await startMonitored("worker");
  expect(await runToEnd(["worker"], worker.env)).toEqual({
    code: 1,
    output: expect.stringMatching(/already in use.*CHASQUI_WORKER_PORT/),
  });
  const { receiver } = await heldAttempt();
  const stopped = worker.child.stop();
  await worker.child.waitForOutput(/Stopping/);
  expect(await worker.statusOf("/healthz")).toBe(200);
  expect((await scrape(worker.client)).chasqui_worker_in_flight).toBe(1);
  receiver.release();
  expect((await stopped).code).toBe(0);
});

test("the attempt of a worker that was killed is counted by the one that takes it up", async () => {
  const killed = await startMonitored("worker");
  const { receiver } = await heldAttempt();
  await killed.child.stop("SIGKILL");
  receiver.release();
  await expireLeases(app);
  const heir = await startMonitored("worker");
  await expect
    .poll(() => scrape(heir.client))
    .toMatchObject({
      chasqui_reaped_attempts_total: 1,
      'chasqui_attempts_total{result="acknowledged"}': 1,
      chasqui_first_attempt_delay_seconds_count: 0,
    });
  expect(linesOf(heir.child)).toContainEqual(expect.objectContaining({ level: "warn", attempts: 1 }));
});

test("a crash is logged as JSON, without the error's other fields", async () => {
  const fault = `process.on("SIGUSR2", () => Promise.reject(Object.assign(new Error("Broken"), { detail: "a payload" })))`;
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(fault)}`;
  const { child } = await startRole("worker", { ...testEnvironment(app.databaseUrl), NODE_OPTIONS });
  expect((await child.stop("SIGUSR2")).code).toBe(1);
  expect(linesOf(child).at(-1)).toMatchObject({ level: "fatal", role: "worker", err: { message: "Broken" } });
  expect(child.output()).not.toContain("a payload");
});

test("under start, the worker's port is the worker's", async () => {
  const [{ env }, port] = [await newInstallation(), await freePort()];
  await startChasqui({ ...env, ...testEnvironment(app.databaseUrl), CHASQUI_WORKER_PORT: String(port) });
  expect(await scrape(createApiClient(`http://127.0.0.1:${port}`))).toMatchObject({
    chasqui_worker_slots: affordableSockets(),
  });
});
