import { afterEach, expect, test } from "vitest";
import { startRole } from "@/e2e/cli/helpers";
import { testEnvironment } from "@/e2e/support/installation";
import {
  attemptsOf,
  countDeliveries,
  deliveryOnce,
  eventIdsAt,
  holdingReceiver,
  idsOf,
  newTenant,
  publishMany,
  query,
  times,
  untilDelivered,
  useInstallation,
} from "@/e2e/support/scenario";
import { expireLeases, loseClaim } from "@/e2e/support/time-travel";

const app = await useInstallation({ worker: false });
afterEach(() => app.stopWorkers());

const startWorkerProcess = async () => (await startRole("worker", testEnvironment(app.databaseUrl))).child;

test.each([
  [500, 200, "delivered", "acknowledged"],
  [200, 500, "failed", "failed"],
])("a late %i from a lost claim does not overwrite a newer %i", async (late, newer, status, attempt) => {
  const receiver = await holdingReceiver(app);
  const policy = await app.policy({ retry: { delays_seconds: [] } });
  const event = await app.publish((await app.endpoint(receiver.url, { policy })).tenant_id);
  app.startWorker();
  await receiver.waitForRequests(1);
  await loseClaim(app, event.deliveries[0].id, 1);
  await receiver.waitForRequests(2);
  receiver.held.pop()?.writeHead(newer).end();
  const settled = await deliveryOnce(app, event, { status, attempts: 2, last_response_status: newer });

  receiver.answerOldest(late);
  await app.stopWorkers();
  expect(await deliveryOnce(app, event, {})).toEqual(settled);
  expect(await attemptsOf(app, event)).toMatchObject([{ status: "sent", response_status: null }, { status: attempt }]);
});

test("attempts left at sent use none of the policy's, but ten end the delivery", async () => {
  const receiver = await holdingReceiver(app);
  const policy = await app.policy({ retry: { delays_seconds: [] } });
  const event = await app.publish((await app.endpoint(receiver.url, { policy })).tenant_id);
  app.startWorker();
  for (let attempt = 1; attempt <= 10; attempt += 1) {
    await receiver.waitForRequests(attempt);
    await loseClaim(app, event.deliveries[0].id, attempt);
    receiver.answerOldest(500);
  }
  await app.stopWorkers();
  await deliveryOnce(app, event, { status: "failed", reason: "exhausted", attempts: 10, next_retry_at: null });
  expect((await attemptsOf(app, event)).map(({ status }) => status)).toEqual(times(10, () => "sent"));
  expect(receiver.requests.map(({ headers }) => headers["webhook-attempt"])).toEqual(times(10, () => "1"));
});

test("a live worker renews its claim while the receiver thinks", async () => {
  const receiver = await holdingReceiver(app);
  const event = await app.publish((await app.endpoint(receiver.url)).tenant_id);
  app.startWorker();
  await receiver.waitForRequests(1);
  const expiry = async () => Number((await query(app, "select max(expires_at) from chasqui.lease"))[0].max);
  const first = await expiry();
  await expect.poll(expiry).toBeGreaterThan(first);
  receiver.release();
  await deliveryOnce(app, event, { status: "delivered", attempts: 1 });
});

test("two workers and their restarts take no claim twice", async () => {
  const [receiver, tenant_id] = [await app.receiver(), newTenant()];
  for (let n = 0; n < 4; n += 1) await app.endpoint(`${receiver.url}/${n}`, { tenant_id, max_concurrency: 4 });
  const workers = [app.startWorker(), app.startWorker()];
  for (let round = 0; round < 4; round += 1) {
    await Promise.all(times(5, () => publishMany(app, tenant_id, 15)));
    await receiver.waitForRequests(round * 300 + 50);
    await workers.shift()?.stop();
    workers.push(app.startWorker());
  }
  await receiver.waitForRequests(1200);
  await app.stopWorkers();
  expect(await countDeliveries(app, tenant_id, "delivered")).toBe(1200);
  expect(receiver.requests).toHaveLength(1200);
  expect(new Set(receiver.requests.map(({ path, headers }) => path + headers["webhook-id"])).size).toBe(1200);
});

test("on SIGTERM a worker finishes what is in flight, and nothing is repeated", async () => {
  const receiver = await holdingReceiver(app);
  const { tenant_id } = await app.endpoint(receiver.url);
  const events = await publishMany(app, tenant_id, 20);
  const worker = await startWorkerProcess();
  await receiver.waitForRequests(2);
  const listeners = () =>
    query(app, "select from pg_stat_activity where datname = current_database() and query ilike 'listen %'");
  await expect.poll(listeners).toHaveLength(1);
  const exited = worker.stop("SIGTERM");
  // It stops listening for work as it starts to drain.
  await expect.poll(listeners).toHaveLength(0);
  receiver.release();
  expect(await exited).toEqual({ code: 0, signal: null });
  expect(await countDeliveries(app, tenant_id, "delivered")).toBe(2);
  expect(await countDeliveries(app, tenant_id, "queued")).toBe(18);

  app.startWorker();
  await untilDelivered(app, tenant_id, 20);
  expect(eventIdsAt(receiver).sort()).toEqual(idsOf(events));
});

test("kill -9 in mid-flight loses nothing, and leaves sent attempts", async () => {
  const receiver = await holdingReceiver(app);
  const { tenant_id } = await app.endpoint(receiver.url, { max_concurrency: 4 });
  const events = await publishMany(app, tenant_id, 30);
  const worker = await startWorkerProcess();
  for (let answered = 0; answered < 5; answered += 1) {
    await receiver.waitForRequests(answered + 1);
    receiver.answerOldest(200);
  }
  await untilDelivered(app, tenant_id, 5);
  await receiver.waitForRequests(9);
  await worker.stop("SIGKILL");
  const inFlight = eventIdsAt(receiver).slice(5);
  expect(await query(app, "select from chasqui.lease where expires_at > now() + interval '16 seconds'")).toEqual([]);

  receiver.release();
  await expireLeases(app);
  app.startWorker();
  await untilDelivered(app, tenant_id, 30);
  expect(eventIdsAt(receiver).sort()).toEqual([...idsOf(events), ...inFlight].sort());
  expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-attempt"]))).toEqual(new Set(["1"]));
  for (const event of events) {
    const lost = inFlight.includes(event.id) ? [{ status: "sent", diagnosis: expect.any(String) }] : [];
    expect(await attemptsOf(app, event)).toMatchObject([...lost, { status: "acknowledged" }]);
  }
});
