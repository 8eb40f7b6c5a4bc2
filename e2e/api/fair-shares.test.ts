import { expect, test } from "vitest";
import type { Answer } from "@/e2e/support/api-client";
import { portalOf } from "@/e2e/support/furnished-tenant";
import {
  BATCH,
  EVENTS,
  newKey,
  newTenant,
  query,
  refusal,
  sampleEvent,
  times,
  useInstallation,
} from "@/e2e/support/scenario";
import { LIMITS } from "@/lib/contracts/common/limits";
import { withClient } from "@/lib/platform/database/with-client";

const app = await useInstallation({ worker: false });
const PAST_SHARE = [429, "too_many_requests"];

/** Runs `work` while another session holds the locks that `statement` takes. */
function whileLocked<Result>(statement: string, work: () => Promise<Result>) {
  return withClient(app.databaseUrl, (client) => client.query(`begin; ${statement}`).then(work));
}

/** Resolves to the first `count` answers to arrive. */
async function firstOf(count: number, answers: Promise<Answer>[]) {
  const arrived: Answer[] = [];
  for (const answer of answers) void answer.then((each) => arrived.push(each));
  await expect.poll(() => arrived.length).toBeGreaterThanOrEqual(count);
  return arrived.slice(0, count);
}

async function expectOthersServed() {
  const tenant = newTenant();
  expect((await app.api.send("POST", EVENTS, sampleEvent(tenant))).status).toBe(202);
  const events = times(2, () => sampleEvent(newTenant()));
  expect((await app.api.send("POST", BATCH, { events })).status).toBe(202);
  expect((await app.api.send("GET", "/readyz")).status).toBe(200);
  expect((await (await portalOf(app, tenant)).send("GET", "/v1/deliveries")).status).toBe(200);
}

test("a tenant whose reads pile up, over any number of links, gets 429 while others are served", async () => {
  const tenant = newTenant();
  const links = [await portalOf(app, tenant), await portalOf(app, tenant)];
  const flood = await whileLocked("lock table chasqui.event_type", async () => {
    const answers = times(200, (n) => links[n % 2]!.send("GET", "/v1/event-types"));
    const refused = await firstOf(200 - LIMITS.ordinaryRequestsPerCaller, answers);
    expect(new Set(refused.map((answer) => [...refusal(answer), answer.headers.get("retry-after")].join()))).toEqual(
      new Set(["429,too_many_requests,1"]),
    );
    await expectOthersServed();
    return answers;
  });
  expect((await Promise.all(flood)).map(({ status }) => status)).toContain(200);
  expect((await links[0]!.send("GET", "/v1/event-types")).status).toBe(200);
});

test("so does an address whose sign-ins pile up", async () => {
  const signIn = () => app.as().send("POST", "/api/auth/sign-in/email", { email: "a@example.com", password: "wrong" });
  const flood = await whileLocked("lock table chasqui.sign_in_tries", async () => {
    const answers = times(100, signIn);
    expect((await firstOf(1, answers)).map(refusal)).toEqual([PAST_SHARE]);
    await expectOthersServed();
    return answers;
  });
  await Promise.all(flood);
});

test("publishing and readiness need none of the connections that reads can take", async () => {
  const taken = await Promise.all(times(app.services.db.pool.options.max, () => app.services.db.pool.connect()));
  try {
    const event = { ...sampleEvent(newTenant()), idempotency_key: "repeated" };
    const first = await app.api.ok("POST", BATCH, { events: [event] });
    expect(await app.api.ok("POST", BATCH, { events: [event] })).toEqual(first);
    expect((await app.api.send("GET", "/readyz")).status).toBe(200);
  } finally {
    for (const client of taken) client.release();
  }
});

test("a single publish does not wait for another tenant's batches, however tiny their events", async () => {
  const { id, tenant_id } = await app.endpoint("https://receiver.test/hook", { policy: "cufy" });
  // A publish to an endpoint with a cap locks it.
  const batches = await whileLocked(`select from chasqui.endpoint where id = '${id}' for update`, async () => {
    const events = times(20, () => sampleEvent(tenant_id));
    const answers = times(24, () => app.api.send("POST", BATCH, { events }));
    await expect
      .poll(
        async () =>
          (
            await query(
              app,
              "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'",
            )
          ).length,
      )
      .toBe(1);
    await expectOthersServed();
    return answers;
  });
  expect(new Set((await Promise.all(batches)).map(({ status }) => status))).toEqual(new Set([202]));
});

test("a tenant's own key cannot fill the room for heavy publishes", async () => {
  const [tenant, payload] = [newTenant(), ["x".repeat(9 * 1024 * 1024)]];
  const own = await newKey(app, "publish", tenant);
  const answers = await whileLocked("lock table chasqui.event", async () => {
    const flood = times(6, () => own.send("POST", EVENTS, sampleEvent(tenant, { payload })));
    expect((await firstOf(1, flood)).map(refusal)).toEqual([PAST_SHARE]);
    return [app.api.send("POST", EVENTS, sampleEvent(newTenant(), { payload })), ...flood];
  });
  expect((await Promise.all(answers))[0]?.status).toBe(202);
});

test("a flood of unknown keys takes one connection", async () => {
  const flood = await whileLocked("lock table chasqui.api_key", async () => {
    const answers = times(50, (n) => app.as(`unknown-${n}`).send("POST", EVENTS, sampleEvent("acme")));
    const waiting = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
    await expect.poll(async () => (await query(app, waiting)).length).toBe(1);
    expect((await app.api.send("GET", "/v1/event-types")).status).toBe(200);
    return answers;
  });
  expect(new Set((await Promise.all(flood)).map(({ status }) => status))).toEqual(new Set([401]));
});
