import { expect, test } from "vitest";
import { connectAs, publishingRole, untilFannedOut } from "@/e2e/sql/application";
import { BATCH, EVENTS, invalid, query, refusal, sampleEvent, useInstallation } from "@/e2e/support/scenario";
import { newSubject, type Subject } from "./steps";

const app = await useInstallation();
const role = await publishingRole(app);

/** A minute that has ended, as `2026-12-01T10:00`. */
const MINUTE = new Date(Date.now() - 120_000).toISOString().slice(0, 16);
const MINUTE_BEFORE = new Date(Date.parse(`${MINUTE}Z`) - 60_000).toISOString().slice(0, 16);
const ACTIVATION = `${MINUTE}:30.500Z`;

const WAYS: Record<string, (tenant: string, occurred_at: string) => Promise<string>> = {
  HTTP: async (tenant, occurred_at) => (await app.publish(tenant, { occurred_at })).id,
  "a batch": async (tenant, occurred_at) =>
    (await app.api.ok("POST", BATCH, { events: [sampleEvent(tenant, { occurred_at })] })).data[0].id,
  async SQL(tenant, occurred_at) {
    const id = await (await connectAs(role)).publish(tenant, { occurred_at });
    await untilFannedOut(app);
    return id;
  },
};

async function activatedAt(time: string): Promise<Subject> {
  const subject = await newSubject(app);
  const { id } = subject.endpoint;
  await query(app, "update chasqui.activation_window set started_at = $2 where endpoint_id = $1", id, time);
  return subject;
}

test.each(Object.entries(WAYS))("through %s, a time is compared at its own precision", async (_way, publish) => {
  const { endpoint } = await activatedAt(ACTIVATION);
  for (const [time, sent] of [
    [`${MINUTE}:30Z`, true],
    [`${MINUTE}Z`, true],
    [`${MINUTE}:29Z`, false],
    [`${MINUTE}:30.499Z`, false],
    [`${MINUTE_BEFORE}Z`, false],
  ] as const) {
    const path = `${EVENTS}/${await publish(endpoint.tenant_id, time)}`;
    expect(await app.api.ok("GET", path), time).toMatchObject({
      occurred_at: new Date(time).toISOString(),
      deliveries: [{ reason: sent ? null : "before_activation" }],
    });
    const check = await app.api.ok("GET", `${path}/replay-check?endpoint_id=${endpoint.id}`);
    expect(check.outside_window, time).toBe(!sent);
  }
});

test("zeros that are written count as precision", async () => {
  const subject = await activatedAt(ACTIVATION);
  for (const occurred_at of [`${MINUTE}:00Z`, `${MINUTE}:30.000Z`]) {
    expect((await subject.publish({ occurred_at })).deliveries).toMatchObject([{ reason: "before_activation" }]);
  }
});

test("a new endpoint gets an event of the present second", async () => {
  const subject = await newSubject(app);
  const event = await subject.attempt({ occurred_at: `${new Date().toISOString().slice(0, 19)}Z` });
  expect(event.deliveries).toMatchObject([{ status: "delivered" }]);
});

test("the replay of a gap covers an event of the second in which the gap began", async () => {
  const subject = await newSubject(app, 200, undefined, { active: false });
  await subject.publish({ occurred_at: `${MINUTE}:29Z` });
  const inGap = await subject.publish({ occurred_at: `${MINUTE}:30Z` });
  await subject.post("activate");
  const range = { since: ACTIVATION, outside_window: true, reason: "Catching up" };
  expect(await subject.post("replays", range, { "idempotency-key": "gap" })).toMatchObject({ total: 1 });
  expect((await subject.receiver.waitForRequests(1))[0]?.headers["webhook-id"]).toBe(inGap.id);
});

test("the present minute is not in the past", async () => {
  const subject = await newSubject(app);
  const at = `${new Date(Date.now() + 500).toISOString().slice(0, 16)}Z`;
  const past = await app.api.send("POST", `${subject.path}/deactivate`, { at: `${MINUTE}Z` });
  await subject.post("deactivate", { at });
  await expect.poll(() => app.api.ok("GET", subject.path)).toMatchObject({ active: false });
  expect(refusal(past)).toEqual(invalid("at"));
});
