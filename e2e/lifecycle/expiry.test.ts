import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import {
  attemptsOf,
  deliveryOnce,
  eventIdsAt,
  holdingReceiver,
  idsOf,
  query,
  refusal,
  times,
  useInstallation,
} from "@/e2e/support/scenario";
import { expireDeliveries } from "@/lib/domain/retention/expire-deliveries";
import { daysAgo, holdFor, publishDaysAgo, raceBehind, walkThrough } from "./past";
import { newIdempotencyKey } from "@/e2e/support/furnished-tenant";
import { HOURLY, inSeconds, isDrained, newSubject, type Subject } from "./steps";

// A worker expires what it finds as it starts, so each test starts its own.
const app = await useInstallation({ worker: false });

const EXPIRED = { status: "failed", reason: "expired", next_retry_at: null };

const expire = () => walkThrough(app, expireDeliveries, daysAgo(30), "");

async function withWorker(work: () => Promise<unknown>): Promise<void> {
  app.startWorker();
  await work().finally(() => app.stopWorkers());
}

async function outcomes(subject: Subject): Promise<string[]> {
  return (await subject.deliveries()).reverse().map(({ status, reason }) => reason ?? status);
}

async function heldSubject(days: number, count = 1, policy?: object) {
  const subject = await newSubject(app, 200, policy);
  const events = await publishDaysAgo(app, subject, 40, count);
  await holdFor(app, subject, days);
  return { subject, events };
}

function openCircuitFor({ endpoint }: Subject, days: number): Promise<Json[]> {
  return query(
    app,
    `insert into chasqui.circuit (endpoint_id, tenant_id, failures, gone, opened_at, next_probe_at)
     values ($1, $2, 1, true, $3, now() + interval '1 hour')`,
    endpoint.id,
    endpoint.tenant_id,
    daysAgo(days),
  );
}

test("a worker ends what was held for 30 days, due or scheduled, and empties the queue of it", async () => {
  const subject = await newSubject(app, 500, HOURLY);
  const [tried] = await publishDaysAgo(app, subject, 41);
  await withWorker(() => deliveryOnce(app, tried, { status: "retrying" }));
  const [untried] = await publishDaysAgo(app, subject, 40, 2100);
  await holdFor(app, subject, 30.01);

  await withWorker(() => subject.drained());
  await deliveryOnce(app, tried, { ...EXPIRED, attempts: 1, last_response_status: 500, diagnosis: expect.any(String) });
  await deliveryOnce(app, untried, { ...EXPIRED, attempts: 0, diagnosis: null });
  expect(await attemptsOf(app, tried)).toMatchObject([{ status: "failed" }]);
  expect(await attemptsOf(app, untried)).toEqual([]);
  expect(await subject.deliveries("status=failed")).toHaveLength(2101);
  expect(app.logs.join()).toContain("Deliveries expired");
});

test("an old delivery stays while its hold is shorter, was broken, or there is none", async () => {
  const shorter = (await heldSubject(29.99)).subject;
  const broken = (await heldSubject(35)).subject;
  await broken.post("activate");
  await broken.post("deactivate");
  const active = await newSubject(app);
  await publishDaysAgo(app, active, 40);
  await expire();
  expect(await Promise.all([shorter, broken, active].map(outcomes))).toEqual([["held"], ["held"], ["queued"]]);
});

test("an activation scheduled for later does not end the hold", async () => {
  const { subject } = await heldSubject(31);
  await subject.post("activate", { at: inSeconds(3600) });
  await expire();
  expect(await outcomes(subject)).toEqual(["expired"]);
});

test("behind a circuit, the days count from its opening or the delivery's creation, whichever is later", async () => {
  const [long, short, thenHeld] = [await newSubject(app), await newSubject(app), await newSubject(app)];
  for (const subject of [long, short, thenHeld]) {
    for (const days of [30.01, 29.99]) await publishDaysAgo(app, subject, days);
  }
  await openCircuitFor(long, 45);
  await openCircuitFor(short, 29.99);
  await openCircuitFor(thenHeld, 31);
  await holdFor(app, thenHeld, 10);
  await expire();
  expect(await Promise.all([long, short, thenHeld].map(outcomes))).toEqual([
    ["expired", "queued"],
    ["queued", "queued"],
    ["expired", "held"],
  ]);
});

test.each([
  [200, { status: "delivered", reason: null }],
  [500, EXPIRED],
])("an armed attempt outlives the expiry, and is answered %i", async (status, outcome) => {
  const receiver = await holdingReceiver(app);
  const subject = await newSubject(app, receiver, HOURLY);
  const [armed] = await publishDaysAgo(app, subject, 40);
  await withWorker(async () => {
    await receiver.waitForRequests(1);
    await openCircuitFor(subject, 31);
    const [waiting] = await publishDaysAgo(app, subject, 40);
    await expire();
    await deliveryOnce(app, waiting, EXPIRED);
    await deliveryOnce(app, armed, { status: "sending" });
    receiver.release(status);
    await subject.drained();
  });
  await deliveryOnce(app, armed, { ...outcome, attempts: 1 });
  expect(receiver.requests).toHaveLength(1);
});

test.each([
  ["wins", "delivered"],
  ["loses", "expired"],
])("a reactivation at the same moment %s by who gets the endpoint first", async (result, outcome) => {
  const { subject, events } = await heldSubject(31, 3);
  const racers = [() => subject.post("activate"), expire];
  const lock = `select from chasqui.endpoint where id = '${subject.endpoint.id}' for no key update`;
  await raceBehind(app, lock, ...(result === "wins" ? racers : racers.reverse()));
  await withWorker(() => subject.drained());
  expect(await outcomes(subject)).toEqual(times(3, () => outcome));
  expect(eventIdsAt(subject.receiver).sort()).toEqual(result === "wins" ? idsOf(events).sort() : []);
});

test("several walks at once find every stalled endpoint, past many that are not", async () => {
  await query(
    app,
    `with endpoints as (
       insert into chasqui.endpoint (id, tenant_id, url, policy, max_concurrency)
       select 'ep_0' || lpad(n::text, 9, '0'), $1, '', 'standard', 1 from generate_series(1, 1200) n returning id, tenant_id
     ),
     windows as (
       insert into chasqui.activation_window (id, tenant_id, endpoint_id, started_at, opened_by)
       select id, tenant_id, id, now(), '{}' from endpoints
     )
     insert into chasqui.later select now() + interval '1 day', id, tenant_id, id, 0 from endpoints`,
    (await newSubject(app)).endpoint.tenant_id,
  );
  const held = [await heldSubject(31, 5), await heldSubject(31, 5)];
  await Promise.all(times(3, expire));
  for (const { subject } of held) expect(await isDrained(app, subject.endpoint.id)).toBe(true);
  expect(await query(app, "select from chasqui.later where endpoint_id like 'ep_00%'")).toHaveLength(1200);
});

test("a receiver that has asked us to wait for 30 days on end is as good as down", async () => {
  const subject = await newSubject(app, (_request, response) =>
    response.writeHead(429, { "Retry-After": "3600" }).end(),
  );
  const [event] = await publishDaysAgo(app, subject, 40);
  await withWorker(() => deliveryOnce(app, event, { status: "retrying" }));
  await expire();
  expect(await outcomes(subject)).toEqual(["retrying"]);
  await query(
    app,
    "update chasqui.circuit set waiting_since = $2 where endpoint_id = $1",
    subject.endpoint.id,
    daysAgo(31),
  );
  await expire();
  expect(await outcomes(subject)).toEqual(["expired"]);
});

const RANGE = { since: daysAgo(50), reason: "Back at last" };

/** Has three deliveries that expired some days ago, and is active again. */
async function expiredSubject(policy: string, days: number | null) {
  const { subject, events } = await heldSubject(31, 3);
  await subject.change({ policy });
  await expire();
  await query(
    app,
    "update chasqui.delivery set expired_at = expired_at - make_interval(hours => $2) where endpoint_id = $1",
    subject.endpoint.id,
    days && Math.round(days * 24),
  );
  await subject.post("activate");
  return { subject, events };
}

test.each([
  ["standard", 29.9],
  ["svix", 0],
  ["standard", null],
])("under %s, what expired %s days ago can be replayed, alone or in bulk", async (policy, days) => {
  const { subject, events } = await expiredSubject(policy, days);
  expect((await subject.replay(events[0])).status).toBe(202);
  expect(await subject.post("replays", RANGE, newIdempotencyKey())).toMatchObject({ total: 2 });
  await withWorker(() => subject.receiver.waitForRequests(3));
  expect(eventIdsAt(subject.receiver).sort()).toEqual(idsOf(events).sort());
});

test.each([
  ["standard", 30.1],
  ["cufy", 0],
])("under %s, what expired %s days ago cannot", async (policy, days) => {
  const { subject, events } = await expiredSubject(policy, days);
  expect(refusal(await subject.replay(events[0]))).toEqual([409, "replay_window_expired"]);
  expect(await subject.post("replays", { ...RANGE, dry_run: true })).toMatchObject({
    total: 0,
    left_out: { too_old: 3 },
  });
});

test("an alert names what has expired", async () => {
  const operator = await newSubject(app, 200, undefined, {
    tenant_id: "_operator",
    event_types: ["chasqui.deliveries.*"],
  });
  const { subject, events } = await heldSubject(31, 1012);
  await expire();
  await withWorker(() => operator.receiver.waitForRequests(1));
  const named = events.map(({ deliveries }) => deliveries[0].id).sort();
  expect(JSON.parse(String(operator.receiver.requests[0]?.body))).toMatchObject({
    type: "chasqui.deliveries.expired",
    endpoints: [{ endpoint_id: subject.endpoint.id, lost: 1012, pending: 0, delivery_ids: named.slice(0, 10) }],
  });
});
