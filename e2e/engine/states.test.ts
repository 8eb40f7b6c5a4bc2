import { afterEach, expect, test } from "vitest";
import {
  attemptsOf,
  countDeliveries,
  deliveryOnce,
  ENDPOINTS,
  eventIdsAt,
  holdingReceiver,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";
import { skipToRetry } from "@/e2e/support/time-travel";

const app = await useInstallation({ worker: false });
const once = await app.policy({ retry: { delays_seconds: [] }, timeout_seconds: 10 });
afterEach(() => app.stopWorkers());

test("a delivery goes from queued through sending and retrying to delivered", async () => {
  const receiver = await holdingReceiver(app);
  const { tenant_id, url } = await app.endpoint(`${receiver.url}/hook`, { policy: "cufy" });
  const event = await app.publish(tenant_id);
  const expectState = async (delivery: { status: string; attempts: number }, attempts: string[]) => {
    await deliveryOnce(app, event, delivery);
    expect(await countDeliveries(app, tenant_id, delivery.status)).toBe(1);
    expect(await attemptsOf(app, event)).toMatchObject(attempts.map((status, n) => ({ number: n + 1, status, url })));
  };
  await expectState({ status: "queued", attempts: 0 }, ["queued"]);

  app.startWorker();
  await receiver.waitForRequests(1);
  await expectState({ status: "sending", attempts: 1 }, ["sent"]);
  expect(await countDeliveries(app, tenant_id, "queued")).toBe(0);

  receiver.held.shift()?.writeHead(503, { "x-trace": "abc" }).end("Busy");
  await expectState({ status: "retrying", attempts: 1 }, ["failed", "queued"]);
  const { id, next_retry_at } = await deliveryOnce(app, event, {
    last_response_status: 503,
    last_error: "http_status",
  });
  expect(await attemptsOf(app, event)).toMatchObject([
    {
      trigger: "automatic",
      started_at: expect.any(String),
      duration_ms: expect.any(Number),
      request_headers: { "webhook-signature": receiver.requests[0]?.headers["webhook-signature"] },
      response_status: 503,
      response_headers: { "x-trace": "abc" },
      response_body: "Busy",
      error: "http_status",
      diagnosis: expect.stringContaining("logs"),
    },
    { scheduled_at: next_retry_at, started_at: null },
  ]);

  await skipToRetry(app, id);
  await receiver.waitForRequests(2);
  await expectState({ status: "sending", attempts: 2 }, ["failed", "sent"]);
  expect(await countDeliveries(app, tenant_id, "retrying")).toBe(0);
  receiver.release();
  await expectState({ status: "delivered", attempts: 2 }, ["failed", "acknowledged"]);
  await deliveryOnce(app, event, { reason: null, last_error: null, next_retry_at: null, diagnosis: null });
});

test("one endpoint answers 200 and another 500: the first gets the event once", async () => {
  const [good, bad] = [await app.receiver(), await app.receiver(500)];
  const { tenant_id } = await app.endpoint(good.url);
  await app.endpoint(bad.url, { tenant_id, policy: await app.policy({ retry: { delays_seconds: [0.05, 0, 0.05] } }) });
  app.startWorker();
  const { id } = await app.publish(tenant_id);
  await expect.poll(() => countDeliveries(app, tenant_id, "failed")).toBe(1);
  expect(eventIdsAt(good)).toEqual([id]);
  expect(eventIdsAt(bad)).toEqual([id, id, id, id]);
});

test.each([
  ["timeout", async () => (await holdingReceiver(app)).url],
  ["connection", async () => (await app.receiver((_request, response) => response.destroy())).url],
  ["tls", async () => (await app.receiver()).url.replace("http:", "https:")],
])("a %s failure is recorded with no response, and explained in both languages", async (error, target) => {
  const policy = error === "timeout" ? await app.policy({ extends: once, timeout_seconds: 0.2 }) : once;
  const event = await app.publish((await app.endpoint(await target(), { policy })).tenant_id);
  app.startWorker();
  const { id, diagnosis } = await deliveryOnce(app, event, {
    status: "failed",
    reason: "exhausted",
    last_error: error,
  });
  expect(await attemptsOf(app, event)).toMatchObject([{ status: "failed", error, response_status: null, diagnosis }]);
  const spanish = await app.api.ok("GET", `/v1/deliveries/${id}`, undefined, { "accept-language": "es" });
  expect([diagnosis, spanish.diagnosis]).toEqual([expect.any(String), expect.not.stringContaining(diagnosis)]);
});

test("a worker checks the address again, by its own settings", async () => {
  const listener = await app.receiver();
  const event = await app.publish((await app.endpoint(listener.url, { policy: once })).tenant_id);
  app.startWorker({ CHASQUI_ALLOW_NETWORKS: "" });
  await deliveryOnce(app, event, {
    last_error: "blocked_address",
    diagnosis: expect.stringContaining("CHASQUI_ALLOW_NETWORKS"),
  });
  expect(listener.connections()).toBe(0);
});

test.each([
  ["bytes that are not text", Buffer.from([0x00, 0xa0, 0xa1]), /^[^\0]+$/],
  ["a long body cut inside a character", Buffer.from(`x${"🙂".repeat(3000)}`), /^x(🙂){1023}\uFFFD?$/u],
])("a response with %s is stored readably, and delivered once", async (_name, body, excerpt) => {
  const receiver = await app.receiver((_request, response) => response.writeHead(200, { "x-odd": "\xff" }).end(body));
  app.startWorker();
  const event = await app.publish((await app.endpoint(receiver.url)).tenant_id, {}, WAIT);
  expect(await attemptsOf(app, event)).toMatchObject([
    { status: "acknowledged", response_body: expect.stringMatching(excerpt) },
  ]);
});

test("a delivery whose endpoint goes inactive between two attempts is held, with no further request", async () => {
  const receiver = await app.receiver(500);
  const endpoint = await app.endpoint(receiver.url);
  app.startWorker();
  const event = await app.publish(endpoint.tenant_id, {}, WAIT);
  await app.api.ok("POST", `${ENDPOINTS}/${endpoint.id}/deactivate`, {});
  await skipToRetry(app, event.deliveries[0].id);
  // The worker has been past the retry by the time it has sent something that came later.
  await app.publish((await app.endpoint((await app.receiver()).url)).tenant_id, {}, WAIT);
  await deliveryOnce(app, event, { status: "held", attempts: 1, next_retry_at: null });
  expect(await countDeliveries(app, endpoint.tenant_id, "held")).toBe(1);
  expect(receiver.requests).toHaveLength(1);
});
