import { describe, expect, onTestFinished, test } from "vitest";
import { startRole } from "@/e2e/cli/helpers";
import { publishDaysAgo } from "@/e2e/lifecycle/past";
import { newSubject, verifies } from "@/e2e/lifecycle/steps";
import { createApiClient, type ApiClient } from "@/e2e/support/api-client";
import { ADMIN_KEY, testEnvironment, type Installation } from "@/e2e/support/installation";
import {
  ENDPOINTS,
  EVENTS,
  installationForTest,
  invalid,
  query,
  refusal,
  sampleEvent,
  WAIT,
} from "@/e2e/support/scenario";
import { createSetupLink } from "@/lib/domain/operators/create-setup-link";
import { clock } from "@/lib/platform/clock";
import { followingDatabaseClock, readDatabaseClock } from "@/lib/platform/database/follow-clock";
import { timeInId } from "@/lib/platform/ids";

// The test's own clock stands for the database's, which runs on the same machine.

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const OPERATOR = { email: "ops@example.com", password: "a long password" };

const inMinutes = (minutes: number) => new Date(Date.now() + minutes * MINUTE_MS).toISOString();

function expectIn(ms: number, ...times: (string | number | Date)[]): void {
  for (const time of times)
    expect(Math.abs(+new Date(time) - Date.now() - ms), String(time)).toBeLessThan(2 * MINUTE_MS);
}

function startShifted(role: "web" | "worker", app: Installation, shiftMs: number) {
  return startRole(role, {
    ...testEnvironment(app.databaseUrl),
    NODE_OPTIONS: `--import ${new URL("../support/shifted-clock.mjs", import.meta.url).href}`,
    CLOCK_SHIFT_MS: String(shiftMs),
  });
}

async function expectEventsOnTime(app: Installation, api: ApiClient): Promise<void> {
  const receiver = await app.receiver();
  const since = inMinutes(0);
  const endpoint = await api.ok("POST", ENDPOINTS, { tenant_id: "acme", url: receiver.url, active: false });
  const path = `${ENDPOINTS}/${endpoint.id}`;
  const { id } = await api.ok("POST", EVENTS, sampleEvent("acme"));
  expectIn(0, timeInId(id), (await api.ok("GET", `${EVENTS}/${id}`)).created_at);

  await api.ok("POST", `${path}/activate`, {});
  const range = { since, outside_window: true, reason: "Catching up" };
  expect(await api.ok("POST", `${path}/replays`, range, { "idempotency-key": id })).toMatchObject({ total: 1 });
  // The receiver's library refuses a timestamp that is five minutes out.
  expect(verifies((await receiver.waitForRequests(1))[0], endpoint.secret)).toBe(true);

  await api.ok("POST", EVENTS, sampleEvent("acme", { occurred_at: inMinutes(4) }), WAIT);
  const tooFar = await api.send("POST", EVENTS, sampleEvent("acme", { occurred_at: inMinutes(7) }));
  expect(refusal(tooFar)).toEqual(invalid("occurred_at"));
}

async function expectCredentialsOnTime(app: Installation, url: string): Promise<void> {
  const [api, browser] = [createApiClient(url, ADMIN_KEY), createApiClient(url, undefined)];
  const link = await api.ok("POST", "/v1/tenants/acme/portal-sessions", {}, { "idempotency-key": url + Date.now() });
  expectIn(HOUR_MS, link.expires_at);
  const signedIn = await browser.send("POST", "/api/auth/sign-in/email", OPERATOR, { origin: url });
  const cookie = signedIn.headers.getSetCookie()[0]!.split(";")[0]!;
  const [session] = await query(app, "select created_at, expires_at from chasqui.operator_session");
  expectIn(14 * DAY_MS, session.expires_at);
  const [key] = await query(app, "select created_at from chasqui.api_key where id = $1", link.id);
  const [entry] = await api.all("/v1/audit-log");
  expectIn(0, session.created_at, key.created_at, entry.created_at);

  const statuses = async () => [
    (await createApiClient(url, link.token).send("GET", "/v1/me")).status,
    (await browser.send("GET", "/v1/me", undefined, { cookie })).status,
  ];
  expect(await statuses()).toEqual([200, 200]);
  for (const table of ["api_key", "operator_session"]) {
    await query(app, `update chasqui.${table} set expires_at = now() - interval '5 seconds'`);
  }
  expect(await statuses()).toEqual([401, 401]);
}

test.each([
  ["10 minutes slow", -10 * MINUTE_MS],
  ["40 days fast", 40 * DAY_MS],
])("processes whose clocks are %s, and then step the other way, keep the database's time", async (_error, shiftMs) => {
  const app = await installationForTest({ worker: false });
  const token = new URL((await createSetupLink(app.services))!).hash.slice(1);
  // The worker's janitor makes its first round while the link is unused.
  const [web, worker] = await Promise.all([startShifted("web", app, shiftMs), startShifted("worker", app, shiftMs)]);
  const api = createApiClient(web.url, ADMIN_KEY);
  await expectEventsOnTime(app, api);
  await api.ok("POST", "/v1/operator-links/redeem", { token, name: "Operations", ...OPERATOR });
  await expectCredentialsOnTime(app, web.url);

  for (const { child } of [web, worker]) {
    process.kill(child.pid, "SIGUSR2");
    await child.waitForOutput(/The clock stepped/);
  }
  await expectEventsOnTime(app, api);
  await expectCredentialsOnTime(app, web.url);
});

test("retention keeps what a process that is 40 days slow published today", async () => {
  const app = await installationForTest();
  const web = await startShifted("web", app, -40 * DAY_MS);
  const subject = await newSubject(app);
  const today = await createApiClient(web.url, ADMIN_KEY).ok("POST", EVENTS, sampleEvent(subject.endpoint.tenant_id));
  await publishDaysAgo(app, subject, 35);
  await subject.drained();
  app.startWorker({ CHASQUI_RETENTION_DAYS: "30" });
  await expect.poll(() => query(app, "select id from chasqui.event")).toEqual([{ id: today.id }]);
});

describe("when the monotonic clock has lost a day, as on a machine that was suspended", () => {
  const loseADay = () => clock.setBy(() => Promise.resolve(Date.now() - DAY_MS));

  test("the very next publish is dated rightly", async () => {
    const app = await installationForTest({ worker: false });
    onTestFinished(() => readDatabaseClock(app.services.db));
    await loseADay();
    const event = await app.publish("acme", {}, { "idempotency-key": "first" });
    expectIn(0, timeInId(event.id), (await app.api.ok("GET", `${EVENTS}/${event.id}`)).created_at);
    expect(await app.publish("acme", {}, { "idempotency-key": "first" })).toEqual(event);
  });

  test("the clock is put right by itself", async () => {
    const app = await installationForTest({ worker: false });
    await followingDatabaseClock(app.services.db, async () => {
      await loseADay();
      await expect.poll(() => Math.abs(clock.now() - Date.now())).toBeLessThan(MINUTE_MS);
    });
  });
});
