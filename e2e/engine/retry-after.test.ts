import { expect, test } from "vitest";
import { newSubject, type Subject } from "@/e2e/lifecycle/steps";
import type { Json } from "@/e2e/support/api-client";
import type { Respond } from "@/e2e/support/receiver";
import {
  attemptsOf,
  countDeliveries,
  deliveryOnce,
  eventIdsAt,
  holdingReceiver,
  POLICIES,
  publishMany,
  query,
  untilDelivered,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";
import { skipToLook, skipToProbe, skipToRetry, skipWait } from "@/e2e/support/time-travel";
import { MOST_DEFERRALS } from "@/lib/contracts/policies/retry-schedule";
import { measureWorkload } from "@/lib/queue/measures/workload";

const app = await useInstallation();
app.startWorker();
const IN_A_MINUTE = { retry: { delays_seconds: [60] }, jitter: 0 };
const NO_RETRY = { retry: { delays_seconds: [] } };

function answer(status: number, retryAfter?: string): Respond {
  return (_request, response) => response.writeHead(status, retryAfter ? { "Retry-After": retryAfter } : {}).end();
}

const read = ({ path }: Subject): Promise<Json> => app.api.ok("GET", path);
const secondsUntil = (time: string): number => (Date.parse(time) - Date.now()) / 1000;
const near = (seconds: number) => (actual: number) => Math.abs(actual - seconds) < 10;

/** Its receiver has answered one event by asking for an hour. */
async function waitingSubject(status = 503) {
  const subject = await newSubject(app, answer(status, "3600"), IN_A_MINUTE);
  return { subject, first: await subject.attempt() };
}

/** Once another endpoint has had more events than one claim takes, every worker has had its look at what came before. */
async function letWorkersLook(): Promise<void> {
  const { endpoint } = await newSubject(app);
  await publishMany(app, endpoint.tenant_id, 30);
  await untilDelivered(app, endpoint.tenant_id, 30);
}

test.each([
  ["120 on a 429", 429, () => "120", 120],
  ["a date on a 503", 503, () => new Date(Date.now() + 600_000).toUTCString(), 600],
  ["999999999", 429, () => "999999999", 3600],
  ["less than the policy's delay", 429, () => "30", 30],
])("the endpoint and the delivery wait for a Retry-After of %s", async (_name, status, header, seconds) => {
  const subject = await newSubject(app, answer(status, header()), IN_A_MINUTE);
  const delivery = await deliveryOnce(app, await subject.publish(), { status: "retrying" });
  expect(secondsUntil(delivery.next_retry_at)).toSatisfy(near(seconds));
  expect(secondsUntil((await read(subject)).waiting_until)).toSatisfy(near(seconds));
});

test.each([
  ["junk on a 503", true, 503, "soon 2099"],
  ["120 on a 500", true, 500, "120"],
  ["120 without adaptive", false, 429, "120"],
])("a Retry-After of %s is an ordinary failure", async (_name, adaptive, status, header) => {
  const subject = await newSubject(app, answer(status, header), { ...IN_A_MINUTE, adaptive });
  const event = await subject.publish();
  const delivery = await deliveryOnce(app, event, { status: "retrying" });
  expect(secondsUntil(delivery.next_retry_at)).toSatisfy(near(60));
  expect((await read(subject)).waiting_until).toBeNull();
  await skipToRetry(app, delivery.id);
  await deliveryOnce(app, event, { reason: "exhausted", attempts: 2 });
});

test("a receiver that takes 25 at a time gets 200 events that have one attempt each, and is left alone between", async () => {
  let taken = 0;
  let shutUntil = 0;
  let refused = 0;
  const subject = await newSubject(
    app,
    (_request, response) => {
      if (taken === 25) [taken, shutUntil] = [0, performance.now() + 1000];
      if (performance.now() < shutUntil) {
        refused += 1;
        return response.writeHead(429, { "Retry-After": "0.001" }).end();
      }
      taken += 1;
      return response.end();
    },
    NO_RETRY,
  );
  await publishMany(app, subject.endpoint.tenant_id, 200);
  await expect.poll(() => countDeliveries(app, subject.endpoint.tenant_id, "delivered"), { timeout: 90_000 }).toBe(200);
  expect(subject.receiver.requests).toHaveLength(200 + refused);
  // Only what was in flight is refused, since even so short a Retry-After lasts a second.
  expect(refused).toBeLessThan(200);
  expect(new Set(subject.receiver.requests.map(({ headers }) => headers["webhook-attempt"]))).toEqual(new Set(["1"]));
});

test.each([429, 503])(
  "after a %i, no worker sends until the time asked, and then they start slowly",
  async (status) => {
    const receiver = await holdingReceiver(app);
    const subject = await newSubject(app, receiver, IN_A_MINUTE);
    const { id, tenant_id } = subject.endpoint;
    // This opens both workers' windows wide.
    receiver.respondWith(200);
    await publishMany(app, tenant_id, 500);
    await untilDelivered(app, tenant_id, 500);
    receiver.respondWith(answer(status, "3600"));
    await subject.attempt();
    await publishMany(app, tenant_id, 100);
    await letWorkersLook();
    expect(receiver.requests).toHaveLength(501);
    expect((await measureWorkload(app.services.db.prisma)).asked_to_wait).toBe(100);

    receiver.respondWith((_request, response) => receiver.held.push(response));
    await skipWait(app, id);
    await receiver.waitForRequests(502);
    await letWorkersLook();
    expect(receiver.held.length).toBeLessThanOrEqual(4);
    receiver.release();
    await untilDelivered(app, tenant_id, 600);
    expect((await read(subject)).waiting_until).toBeNull();
  },
);

test("a success that was in flight does not end the wait, but the next does not double", async () => {
  const receiver = await holdingReceiver(app);
  const subject = await newSubject(app, receiver, IN_A_MINUTE);
  const { id } = subject.endpoint;
  await publishMany(app, subject.endpoint.tenant_id, 2);
  await receiver.waitForRequests(2);
  receiver.held.shift()?.writeHead(429, { "Retry-After": "3600" }).end();
  await expect.poll(async () => (await read(subject)).waiting_until).not.toBeNull();
  await query(app, "update chasqui.circuit set waits = 9, failures = 19 where endpoint_id = $1", id);
  receiver.release();
  await untilDelivered(app, subject.endpoint.tenant_id, 1);
  expect((await read(subject)).waiting_until).not.toBeNull();
  const counts = await query(app, "select waits, failures from chasqui.circuit where endpoint_id = $1", id);
  expect(counts).toEqual([{ waits: 0, failures: 0 }]);
});

test("events that are always told to wait do not keep a new one from its turn", async () => {
  const refuseAllButGood: Respond = ({ body }, response) =>
    response.writeHead(body.includes("good") ? 200 : 429, { "Retry-After": "3600" }).end();
  const subject = await newSubject(app, refuseAllButGood, IN_A_MINUTE);
  const { id, tenant_id } = subject.endpoint;
  await subject.attempt();
  await publishMany(app, tenant_id, 20);
  const good = await subject.publish({ payload: { good: true } });
  await skipWait(app, id);
  await expect.poll(async () => (await read(subject)).waiting_until).not.toBeNull();
  // Each of the two workers may have sent one, and a refusal stored after the skip would begin another hour.
  await expect.poll(() => countDeliveries(app, tenant_id, "sending")).toBe(0);
  await skipWait(app, id);
  await deliveryOnce(app, good, { status: "delivered" });
});

test("a new event that probes a day-old circuit and is told to wait goes again soon after the wait", async () => {
  const subject = await newSubject(app, 410, NO_RETRY);
  const { id } = subject.endpoint;
  await subject.attempt();
  await skipToProbe(app, id, "25 hours");
  subject.receiver.respondWith(answer(429, "3600"));
  const event = await subject.publish();
  await skipToLook(app, id);
  const delivery = await deliveryOnce(app, event, { status: "retrying" });
  subject.receiver.respondWith(200);
  await skipToRetry(app, delivery.id);
  await skipWait(app, id);
  await skipToLook(app, id);
  await deliveryOnce(app, event, { status: "delivered" });
});

test("a 429 that names no time gets waits that double up to a minute, and start again after a success", async () => {
  const subject = await newSubject(app, 429, NO_RETRY);
  const { id } = subject.endpoint;
  const event = await subject.publish();
  const [, second, third] = await subject.receiver.waitForRequests(3);
  expect(third!.receivedAt - second!.receivedAt).toBeGreaterThanOrEqual(2000);

  await deliveryOnce(app, event, { status: "retrying", attempts: 3 });
  await query(app, "update chasqui.circuit set waits = 2000 where endpoint_id = $1", id);
  await skipWait(app, id);
  await deliveryOnce(app, event, { status: "retrying", attempts: 4 });
  expect(secondsUntil((await read(subject)).waiting_until)).toSatisfy(near(60));

  subject.receiver.respondWith(200);
  await skipWait(app, id);
  await deliveryOnce(app, event, { status: "delivered" });
  expect(await query(app, "select from chasqui.circuit where endpoint_id = $1", id)).toEqual([]);
});

test("an open circuit is not probed before the time asked, for a new event or an activation either", async () => {
  const receiver = await holdingReceiver(app);
  const subject = await newSubject(app, receiver, IN_A_MINUTE);
  const { id, tenant_id } = subject.endpoint;
  receiver.respondWith(500);
  await publishMany(app, tenant_id, 20);
  await expect.poll(async () => (await read(subject)).circuit).not.toBeNull();
  receiver.respondWith(answer(503, "3600"));
  await skipToProbe(app, id);
  await expect.poll(async () => (await read(subject)).waiting_until).not.toBeNull();
  const sent = receiver.requests.length;

  await subject.post("deactivate");
  await subject.post("activate");
  await subject.publish();
  await skipToLook(app, id);
  await letWorkersLook();
  expect(receiver.requests).toHaveLength(sent);
  expect(secondsUntil((await read(subject)).circuit.next_probe_at)).toBeGreaterThan(3500);

  receiver.respondWith(200);
  await subject.post("retry");
  await untilDelivered(app, tenant_id, 21);
});

test("a test and a retry that someone asks for pass a wait, and a success ends it", async () => {
  const { subject, first } = await waitingSubject();
  const [behind] = await publishMany(app, subject.endpoint.tenant_id, 3);
  const sample = await subject.post("test", {}, WAIT);
  expect(eventIdsAt(subject.receiver)).toEqual([first.id, sample.id]);
  expect(await read(subject)).toMatchObject({ circuit: null, waiting_until: expect.any(String) });

  subject.receiver.respondWith(200);
  await app.api.ok("POST", `/v1/deliveries/${behind.deliveries[0].id}/retry`);
  await subject.drained();
  expect(eventIdsAt(subject.receiver)[2]).toBe(behind.id);
  expect((await read(subject)).waiting_until).toBeNull();
});

test.each<[string, (subject: Subject) => Promise<unknown>]>([
  ["retrying the endpoint", (subject) => subject.post("retry")],
  ["a new URL", (subject) => subject.change({ url: `${subject.receiver.url}/new` })],
  [
    "a policy that does not listen",
    ({ endpoint }) => app.api.ok("PATCH", `${POLICIES}/${endpoint.policy}`, { adaptive: false }),
  ],
])("%s ends a wait", async (_name, end) => {
  const { subject } = await waitingSubject(429);
  await subject.publish();
  subject.receiver.respondWith(200);
  await end(subject);
  expect((await read(subject)).waiting_until).toBeNull();
  await untilDelivered(app, subject.endpoint.tenant_id, 2);
});

test("a delivery that is always told to wait ends after a month of it", async () => {
  const subject = await newSubject(app, answer(429, "3600"), NO_RETRY);
  const event = await subject.attempt();
  const { id } = event.deliveries[0];
  await query(app, "update chasqui.delivery set attempts = $2, deferrals = $2 where id = $1", id, MOST_DEFERRALS);
  await subject.post("retry");
  await deliveryOnce(app, event, { reason: "exhausted" });
  expect(await attemptsOf(app, event)).toHaveLength(2);
});
