import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import type { Respond } from "@/e2e/support/receiver";
import {
  countDeliveries,
  deliveryOnce,
  ENDPOINTS,
  eventIdsAt,
  EVENTS,
  holdingReceiver,
  idsOf,
  POLICIES,
  publishMany,
  query,
  untilDelivered,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";
import { loseClaim, skipToLook, skipToProbe, skipToRetry } from "@/e2e/support/time-travel";
import { withClient } from "@/lib/platform/database/with-client";

const app = await useInstallation();
app.startWorker();
const ONE_RETRY_IN_AN_HOUR = { retry: { delays_seconds: [3600] } };
const patient = await app.policy(ONE_RETRY_IN_AN_HOUR);

const read = (endpoint: Json): Promise<Json> => app.api.ok("GET", `${ENDPOINTS}/${endpoint.id}`);
const secondsToProbe = async (endpoint: Json): Promise<number> =>
  (Date.parse((await read(endpoint)).circuit.next_probe_at) - Date.now()) / 1000;

async function setUp(respond: Respond, policy = patient) {
  const receiver = await app.receiver(respond);
  return { receiver, endpoint: await app.endpoint(receiver.url, { policy }) };
}

async function failEach(endpoint: Json, count: number): Promise<Json[]> {
  const events = await publishMany(app, endpoint.tenant_id, count);
  for (const event of events) await deliveryOnce(app, event, { status: "retrying" });
  return events;
}

/** An endpoint that has answered one event with 410, and whose next probe waits for the test. */
async function goneEndpoint(policy = patient) {
  const { receiver, endpoint } = await setUp(410, policy);
  const [first] = await failEach(endpoint, 1);
  await holdProbes(endpoint);
  return { receiver, endpoint, first };
}

/** The same after 20 failures, of which only the last three deliveries are still pending. */
async function downEndpoint() {
  const { receiver, endpoint } = await setUp(500);
  const failed: Json[] = [];
  for (const count of [17, 1, 1, 1]) failed.push(...(await failEach(endpoint, count)));
  await holdProbes(endpoint);
  for (const { deliveries } of failed.splice(0, 17))
    await app.api.ok("POST", `/v1/deliveries/${deliveries[0].id}/cancel`, {});
  return { receiver, endpoint, failed };
}

async function holdProbes(endpoint: Json): Promise<void> {
  await query(
    app,
    "update chasqui.circuit set next_probe_at = now() + '1 day', next_look_at = now() + '1 day' where endpoint_id = $1",
    endpoint.id,
  );
}

/** Gives the seconds until the look after that. */
async function lookForNewEvents(endpoint: Json): Promise<number> {
  await skipToLook(app, endpoint.id);
  const next = "select date_part('epoch', next_look_at - now()) as seconds from chasqui.circuit where endpoint_id = $1";
  return (await query(app, next, endpoint.id))[0]?.seconds;
}

async function attemptsMade(endpoint: Json): Promise<number> {
  return (await query(app, "select from chasqui.attempt where tenant_id = $1", endpoint.tenant_id)).length;
}

async function probeOnce(endpoint: Json, openFor = "1 hour"): Promise<void> {
  const before = await attemptsMade(endpoint);
  await skipToProbe(app, endpoint.id, openFor);
  await expect.poll(() => attemptsMade(endpoint)).toBe(before + 1);
}

test.each<[string, Respond]>([
  ["5xx", 502],
  ["reset connections", (_request, response) => response.destroy()],
])("the 20th of consecutive %s opens the circuit, and the endpoint stays active", async (_name, respond) => {
  const { endpoint } = await setUp(respond);
  await failEach(endpoint, 19);
  expect((await read(endpoint)).circuit).toBeNull();
  await failEach(endpoint, 1);
  expect(await read(endpoint)).toMatchObject({ active: true, circuit: { cause: "failures" } });
});

test("an open circuit needs attention, however well its endpoint did until then", async () => {
  const { receiver, endpoint } = await setUp(200);
  await publishMany(app, endpoint.tenant_id, 100);
  await untilDelivered(app, endpoint.tenant_id, 100);
  receiver.respondWith(410);
  await failEach(endpoint, 1);
  const { data } = await app.api.ok("GET", `/v1/stats/failing-endpoints?tenant_id=${endpoint.tenant_id}`);
  expect(data).toMatchObject([{ endpoint: { id: endpoint.id }, last_failure: { last_response_status: 410 } }]);
});

test("any other answer starts the count again", async () => {
  const { receiver, endpoint } = await setUp(500);
  await failEach(endpoint, 19);
  receiver.respondWith(404);
  await failEach(endpoint, 25);
  receiver.respondWith(500);
  await failEach(endpoint, 19);
  expect((await read(endpoint)).circuit).toBeNull();
});

test("two events that keep failing open nothing, and nor does anything without adaptive", async () => {
  const poisoned = await setUp(500, await app.policy({ retry: { delays_seconds: Array(14).fill(0.001) } }));
  await publishMany(app, poisoned.endpoint.tenant_id, 2);
  await expect.poll(() => countDeliveries(app, poisoned.endpoint.tenant_id, "failed")).toBe(2);
  const rigid = await setUp(410, await app.policy({ ...ONE_RETRY_IN_AN_HOUR, adaptive: false }));
  await failEach(rigid.endpoint, 25);
  expect([(await read(poisoned.endpoint)).circuit, (await read(rigid.endpoint)).circuit]).toEqual([null, null]);
});

test("behind an open circuit only probes go out, in turn, and the first success releases everything", async () => {
  const { receiver, endpoint, failed } = await downEndpoint();
  const waiting = await publishMany(app, endpoint.tenant_id, 3);
  for (let probe = 0; probe < 9; probe += 1) await probeOnce(endpoint);
  const [oldest, middle, newest] = waiting;
  expect(eventIdsAt(receiver).slice(20)).toEqual(idsOf([newest, oldest, middle, ...failed, ...waiting]));
  // The second round was ahead of the schedule, and so did not use the one retry.
  const { next_retry_at } = await deliveryOnce(app, failed[0], { status: "retrying", attempts: 2 });
  expect(Date.parse(next_retry_at) - Date.now()).toBeGreaterThan(3000_000);

  await publishMany(app, endpoint.tenant_id, 100);
  receiver.respondWith(200);
  await skipToProbe(app, endpoint.id);
  await untilDelivered(app, endpoint.tenant_id, 106);
  expect(receiver.requests).toHaveLength(29 + 106);
  expect((await read(endpoint)).circuit).toBeNull();
});

async function expectNoProbe(endpoint: Json): Promise<void> {
  await skipToProbe(app, endpoint.id);
  await lookForNewEvents(endpoint);
  const { backlog } = await app.api.ok("GET", `/v1/stats?endpoint_id=${endpoint.id}`);
  expect(backlog.retrying).toBe(backlog.pending);
}

test("an event that gets 410 is sent no more often than its schedule says", async () => {
  const { receiver, endpoint, first } = await goneEndpoint();
  expect((await read(endpoint)).circuit.cause).toBe("gone");
  for (let round = 0; round < 3; round += 1) await expectNoProbe(endpoint);
  expect(receiver.requests).toHaveLength(1);
  await skipToRetry(app, first.deliveries[0].id);
  await probeOnce(endpoint);
  await deliveryOnce(app, first, { reason: "exhausted", attempts: 2 });
});

test("a 410 to a probe stops the probes ahead of the schedule too", async () => {
  const { receiver, endpoint } = await downEndpoint();
  receiver.respondWith(410);
  await probeOnce(endpoint);
  expect((await read(endpoint)).circuit.cause).toBe("gone");
  await expectNoProbe(endpoint);
  expect(receiver.requests).toHaveLength(21);
});

const refuseAllButGood: Respond = ({ body }, response) => response.writeHead(body.includes("good") ? 200 : 410).end();
const GOOD = { payload: { good: true } };

test("a burst of events that the receiver refuses does not starve those behind it", async () => {
  const { receiver, endpoint } = await goneEndpoint();
  receiver.respondWith(refuseAllButGood);
  await publishMany(app, endpoint.tenant_id, 50);
  const good = await app.publish(endpoint.tenant_id, GOOD);
  await skipToProbe(app, endpoint.id);
  await deliveryOnce(app, good, { status: "delivered" });
  expect(eventIdsAt(receiver).indexOf(good.id)).toBe(1);
});

test.each([
  ["nothing is pending", 0],
  ["it refuses 20 events, whose retries are due", 20],
])("when the circuit has been open for a day and %s, a new event is tried within a minute", async (_name, refused) => {
  const { receiver, endpoint, first } = await goneEndpoint();
  await app.api.ok("POST", `/v1/deliveries/${first.deliveries[0].id}/cancel`, {});
  receiver.respondWith(refuseAllButGood);
  const bad = refused > 0 ? await publishMany(app, endpoint.tenant_id, refused) : [];
  for (let probe = 0; probe < refused; probe += 1) await probeOnce(endpoint, "25 hours");
  await skipToProbe(app, endpoint.id, "25 hours");
  expect(await lookForNewEvents(endpoint)).toSatisfy((seconds) => seconds > 30 && seconds < 50);

  const good = await app.publish(endpoint.tenant_id, GOOD);
  // They are now ahead of it at the newer end of the queue.
  for (const { deliveries } of bad) await skipToRetry(app, deliveries[0].id);
  expect(await secondsToProbe(endpoint)).toBeGreaterThan(3000);
  // The refused events would open the circuit again.
  receiver.respondWith(200);
  await lookForNewEvents(endpoint);
  await deliveryOnce(app, good, { status: "delivered", attempts: 1 });
  expect(eventIdsAt(receiver)[1 + refused]).toBe(good.id);
  expect((await read(endpoint)).circuit).toBeNull();
});

test("a success brings the same delivery forward only once an hour", async () => {
  const { receiver, endpoint, first } = await goneEndpoint(
    await app.policy({ retry: { delays_seconds: [3600, 3600] } }),
  );
  receiver.respondWith(refuseAllButGood);
  for (let round = 0; round < 2; round += 1) {
    const good = await app.publish(endpoint.tenant_id, GOOD);
    await skipToProbe(app, endpoint.id);
    await deliveryOnce(app, good, { status: "delivered" });
    await expect.poll(() => query(app, "select from chasqui.recovery")).toEqual([]);
    await deliveryOnce(app, first, { status: "retrying", attempts: 2 });
  }
  const { next_retry_at } = await deliveryOnce(app, first, { status: "retrying", attempts: 2 });
  expect(Date.parse(next_retry_at) - Date.now()).toBeGreaterThan(3000_000);
  expect((await read(endpoint)).circuit).toBeNull();
});

test("the first probe needs no help, and later ones are at most a minute apart, or an hour after a day", async () => {
  const { endpoint } = await setUp(500);
  await failEach(endpoint, 20);
  await expect.poll(() => attemptsMade(endpoint)).toBe(21);
  await probeOnce(endpoint, "23 hours");
  expect(await secondsToProbe(endpoint)).toSatisfy((seconds) => seconds > 30 && seconds < 60);
  await probeOnce(endpoint, "25 hours");
  expect(await secondsToProbe(endpoint)).toSatisfy((seconds) => seconds > 3000 && seconds < 3600);
});

test("an inactive endpoint is not probed until it is active again", async () => {
  const { receiver, endpoint, failed } = await downEndpoint();
  await app.api.ok("POST", `${ENDPOINTS}/${endpoint.id}/deactivate`, {});
  await skipToProbe(app, endpoint.id, "2 days");
  await expect.poll(() => secondsToProbe(endpoint)).toBeGreaterThan(3000);
  expect(receiver.requests).toHaveLength(20);
  receiver.respondWith(200);
  await app.api.ok("POST", `${ENDPOINTS}/${endpoint.id}/activate`, {});
  await deliveryOnce(app, failed[0], { status: "delivered" });
});

test.each<[string, (endpoint: Json, url: string) => Promise<unknown>]>([
  ["a new URL", ({ id }, url) => app.api.ok("PATCH", `${ENDPOINTS}/${id}`, { url: `${url}/new` })],
  ["another policy", ({ id }) => app.api.ok("PATCH", `${ENDPOINTS}/${id}`, { policy: "cobrix" })],
  ["a change of its policy", ({ policy }) => app.api.ok("PATCH", `${POLICIES}/${policy}`, { adaptive: false })],
])("%s closes the circuit and makes everything due", async (_name, change) => {
  const { receiver, endpoint } = await goneEndpoint(await app.policy(ONE_RETRY_IN_AN_HOUR));
  await publishMany(app, endpoint.tenant_id, 5);
  receiver.respondWith(200);
  await change(endpoint, receiver.url);
  expect((await read(endpoint)).circuit).toBeNull();
  await untilDelivered(app, endpoint.tenant_id, 6);
});

test("a 410 from the old URL does not open the circuit of the new one", async () => {
  const old = await holdingReceiver(app);
  const endpoint = await app.endpoint(old.url, { policy: patient });
  const event = await app.publish(endpoint.tenant_id);
  await old.waitForRequests(1);
  await app.api.ok("PATCH", `${ENDPOINTS}/${endpoint.id}`, { url: (await app.receiver()).url });
  old.release(410);
  await deliveryOnce(app, event, { status: "retrying" });
  expect((await read(endpoint)).circuit).toBeNull();
});

test("the late result of a worker that lost its claim does not open the circuit", async () => {
  const receiver = await holdingReceiver(app);
  const endpoint = await app.endpoint(receiver.url, { policy: patient });
  const event = await app.publish(endpoint.tenant_id);
  await receiver.waitForRequests(1);
  await loseClaim(app, event.deliveries[0].id, 1);
  await receiver.waitForRequests(2);
  receiver.answerOldest(410);
  receiver.answerOldest(404);
  await deliveryOnce(app, event, { status: "retrying", last_response_status: 404 });
  expect((await read(endpoint)).circuit).toBeNull();
});

test("a test, a retry and a replay that someone asks for pass an open circuit, ahead of its backlog", async () => {
  const { receiver, endpoint, first } = await goneEndpoint();
  const [, last] = await publishMany(app, endpoint.tenant_id, 3);
  const sample = await app.api.ok("POST", `${ENDPOINTS}/${endpoint.id}/test`, {}, WAIT);
  expect(sample.deliveries[0].last_response_status).toBe(410);

  await app.api.ok("POST", `/v1/deliveries/${last.deliveries[0].id}/retry`);
  await deliveryOnce(app, last, { status: "retrying" });

  await app.api.ok("POST", `/v1/deliveries/${first.deliveries[0].id}/cancel`, {});
  const replay = { endpoint_id: endpoint.id, reason: "Fixed" };
  await app.api.ok("POST", `${EVENTS}/${first.id}/replays`, replay, { "idempotency-key": "a" });
  await receiver.waitForRequests(4);

  await app.api.ok("POST", `${ENDPOINTS}/${endpoint.id}/retry`);
  await receiver.waitForRequests(5);
  expect(eventIdsAt(receiver).slice(0, 4)).toEqual(idsOf([first, sample, last, first]));
});

test("a test that has to wait for the rate limit is not displaced by the next probe", async () => {
  const { receiver, endpoint } = await goneEndpoint();
  const limit = (rate_limit_per_second: number | null) =>
    app.api.ok("PATCH", `${ENDPOINTS}/${endpoint.id}`, { rate_limit_per_second });
  await limit(0.000_01);
  await app.publish(endpoint.tenant_id);
  await probeOnce(endpoint);
  await publishMany(app, endpoint.tenant_id, 2);
  const sample = await app.api.ok("POST", `${ENDPOINTS}/${endpoint.id}/test`, {});
  await publishMany(app, endpoint.tenant_id, 2);
  await skipToProbe(app, endpoint.id, "1 hour");
  await expect.poll(() => secondsToProbe(endpoint)).toBeGreaterThan(30);
  await limit(null);
  await receiver.waitForRequests(3);
  expect(eventIdsAt(receiver)[2]).toBe(sample.id);
});

test("results are stored while another transaction holds their endpoint and its circuit", async () => {
  const { receiver, endpoint } = await setUp(500);
  await failEach(endpoint, 1);
  await withClient(app.databaseUrl, async (client) => {
    await client.query("begin");
    await client.query("select from chasqui.circuit where endpoint_id = $1 for update", [endpoint.id]);
    await failEach(endpoint, 1);
    await client.query("select from chasqui.endpoint where id = $1 for update", [endpoint.id]);
    await failEach(endpoint, 1);
    receiver.respondWith(200);
    await deliveryOnce(app, await app.publish(endpoint.tenant_id), { status: "delivered" });
  });
});

test("an endpoint that comes back gets all of 10,000 deliveries, due or scheduled, once each", async () => {
  const { receiver, endpoint } = await setUp(404);
  for (let batch = 0; batch < 3; batch += 1) await publishMany(app, endpoint.tenant_id, 1000);
  await expect.poll(() => attemptsMade(endpoint), { timeout: 120_000 }).toBe(3000);
  receiver.respondWith(410);
  await failEach(endpoint, 1);
  await holdProbes(endpoint);
  for (let batch = 0; batch < 7; batch += 1) await publishMany(app, endpoint.tenant_id, batch === 0 ? 999 : 1000);

  receiver.respondWith(200);
  await skipToProbe(app, endpoint.id);
  await expect.poll(() => attemptsMade(endpoint), { timeout: 120_000 }).toBe(3001 + 10_000);
  expect(new Set(eventIdsAt(receiver).slice(3001)).size).toBe(10_000);
  expect((await app.api.ok("GET", `/v1/stats?endpoint_id=${endpoint.id}`)).backlog.pending).toBe(0);
}, 300_000);
