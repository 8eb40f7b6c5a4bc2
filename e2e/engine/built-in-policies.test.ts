import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import type { ReceivedRequest } from "@/e2e/support/receiver";
import { attemptsOf, deliveryOnce, EVENTS, eventText, times, useInstallation, WAIT } from "@/e2e/support/scenario";
import { skipToRetry } from "@/e2e/support/time-travel";

const app = await useInstallation();
const PAYLOAD = '{"z":1, "n":1152921506151679042}';
const HOUR = 3600;
const DOUBLING = [10, 20, 40, 80, 160, 320, 640, 1280, 2560, ...times(70, () => HOUR)];
/** Stored times are rounded to milliseconds, on two clocks. */
const ROUNDING_MS = 5;

const hmac = (secret: string, content: string) => createHmac("sha256", secret).update(content).digest("hex");

function policyHeaders({ headers }: ReceivedRequest) {
  const {
    host,
    connection,
    "content-length": length,
    "content-type": type,
    "user-agent": agent,
    accept,
    ...rest
  } = headers;
  expect([type, accept]).toEqual(["application/json", "*/*"]);
  return rest as Record<string, string>;
}

async function publishTo(policy: string, respond: Parameters<typeof app.receiver>[0]) {
  const receiver = await app.receiver(respond);
  const endpoint = await app.endpoint(receiver.url, { policy });
  const event = await app.api.ok("POST", EVENTS, eventText(endpoint.tenant_id, PAYLOAD), WAIT);
  return { receiver, endpoint, event };
}

/** Fails every attempt to the end, and gives for each retry the least and the most that its delay can have been. */
async function runSchedule(policy: string) {
  const run = await publishTo(policy, 500);
  const delays: { atLeast: number; atMost: number }[] = [];
  for (let attempts = 1; attempts <= 100; attempts += 1) {
    const delivery = await deliveryOnce(app, run.event, { attempts, status: expect.stringMatching(/retrying|failed/) });
    if (delivery.status === "failed") break;
    const due = Date.parse(delivery.next_retry_at);
    const { receivedAt } = run.receiver.requests[attempts - 1]!;
    delays.push({ atLeast: (due - Date.now() - ROUNDING_MS) / 1000, atMost: (due - receivedAt + ROUNDING_MS) / 1000 });
    await skipToRetry(app, delivery.id);
  }
  await deliveryOnce(app, run.event, { status: "failed", reason: "exhausted", next_retry_at: null });
  expect((await attemptsOf(app, run.event)).map(({ number, status }) => [number, status])).toEqual(
    times(delays.length + 1, (n) => [n + 1, "failed"]),
  );
  expect(run.receiver.requests).toHaveLength(delays.length + 1);
  return { ...run, delays, requests: run.receiver.requests };
}

function expectDelays(delays: { atLeast: number; atMost: number }[], planned: number[]) {
  expect(delays).toHaveLength(planned.length);
  delays.forEach(({ atLeast, atMost }, index) => {
    expect(atLeast).toBeLessThanOrEqual(planned[index]!);
    expect(atMost).toBeGreaterThanOrEqual(planned[index]!);
  });
}

function expectStandardWebhook(request: ReceivedRequest, endpoint: Json, event: Json, extraHeaders: object) {
  const headers = policyHeaders(request);
  expect(headers).toEqual({
    "webhook-id": event.id,
    "webhook-event-type": "invoice.paid",
    "webhook-timestamp": expect.stringMatching(/^\d{10}$/),
    "webhook-signature": expect.stringMatching(/^v1,\S+$/),
    ...extraHeaders,
  });
  expect(request.body.toString()).toBe(PAYLOAD);
  expect(() => new Webhook(endpoint.secret).verify(request.body, headers)).not.toThrow();
}

test("standard doubles from 10 s to an hour with jitter, and gives up at 72 hours", async () => {
  const { delays, requests, endpoint, event } = await runSchedule("standard");
  delays.forEach(({ atLeast, atMost }, index) => {
    const planned = DOUBLING[index] ?? HOUR;
    expect(atLeast).toBeLessThanOrEqual(Math.min(planned * 1.1, HOUR));
    expect(atMost).toBeGreaterThanOrEqual(planned * 0.9);
  });
  expect(delays.slice(9).some(({ atMost }) => atMost < HOUR - 60)).toBe(true);
  expect(delays.reduce((sum, delay) => sum + delay.atLeast, 0)).toBeLessThanOrEqual(72 * HOUR);
  expect(delays.reduce((sum, delay) => sum + delay.atMost, 0)).toBeGreaterThan(71 * HOUR - 60);
  requests.forEach((request, n) => expectStandardWebhook(request, endpoint, event, { "webhook-attempt": `${n + 1}` }));
});

test("cufy has the same schedule with no jitter, and no attempt header", async () => {
  const { delays, requests, endpoint, event } = await runSchedule("cufy");
  expectDelays(delays, DOUBLING);
  for (const request of requests) expectStandardWebhook(request, endpoint, event, {});
});

test("cobrix makes five attempts, in an envelope with a timestamped signature", async () => {
  const { delays, requests, endpoint, event } = await runSchedule("cobrix");
  expectDelays(delays, [300, 1800, 2 * HOUR, 24 * HOUR]);
  const body = `{"id":"${event.id}","event":"invoice.paid","created_at":"${event.occurred_at}","data":${PAYLOAD}}`;
  for (const request of requests) {
    const timestamp = request.headers["x-cobrix-timestamp"];
    expect(request.body.toString()).toBe(body);
    expect(policyHeaders(request)).toEqual({
      "x-cobrix-timestamp": expect.stringMatching(/^\d{10}$/),
      "x-cobrix-signature": `t=${timestamp},v1=${hmac(endpoint.secret, `${timestamp}.${body}`)}`,
    });
  }
});

test("cobrix-documents makes five attempts, signed over the body alone", async () => {
  const { delays, requests, endpoint, event } = await runSchedule("cobrix-documents");
  expectDelays(delays, [60, 300, 1800, 2 * HOUR]);
  for (const request of requests) {
    expect(request.body.toString()).toBe(PAYLOAD);
    expect(policyHeaders(request)).toEqual({
      "x-cobrix-event-id": event.id,
      "x-cobrix-event-type": "invoice.paid",
      "x-cobrix-signature": hmac(endpoint.secret, PAYLOAD),
    });
  }
});

test("pruff makes four attempts that differ only in their number", async () => {
  const { delays, requests, endpoint, event } = await runSchedule("pruff");
  expectDelays(delays, [60, 300, 900]);
  const timestamp = /^t=(\d{10}),/.exec(String(requests[0]?.headers["x-webhook-signature"]))?.[1];
  expect(requests.map(policyHeaders)).toEqual(
    times(4, (n) => ({
      "x-webhook-id": "invoice.paid",
      "x-webhook-signature": `t=${timestamp},v1=${hmac(endpoint.secret, `${timestamp}.${PAYLOAD}`)}`,
      "x-webhook-attempt": `${n + 1}`,
      "idempotency-key": `${event.id}-${endpoint.id}`,
    })),
  );
});

test.concurrent.for([
  ["pruff", "x-webhook-signature", 1],
  ["cobrix", "x-cobrix-signature", 2],
] as const)("a retry in a later second under %s: %s has %i value(s)", async ([policy, header, values], { expect }) => {
  const { receiver, event } = await publishTo(policy, 500);
  await expect.poll(() => Date.now()).toBeGreaterThan(receiver.requests[0]!.receivedAt + 1000);
  await skipToRetry(app, event.deliveries[0].id);
  expect(new Set((await receiver.waitForRequests(2)).map(({ headers }) => headers[header])).size).toBe(values);
});

test.each(["standard", "cobrix", "cobrix-documents", "cufy", "pruff"])("what a 204 means under %s", async (policy) => {
  const { event } = await publishTo(policy, 204);
  const exact = { status: "retrying", last_error: "http_status", diagnosis: expect.stringContaining("200") };
  await deliveryOnce(app, event, policy === "cobrix-documents" ? exact : { status: "delivered", diagnosis: null });
});

test.each([
  ["standard", 307, [], { status: "retrying", last_error: "redirect", last_response_status: 307 }],
  ["pruff", 307, [["POST", PAYLOAD]], { status: "delivered", body_dropped: false, diagnosis: null }],
  ["pruff", 302, [["GET", ""]], { status: "delivered", body_dropped: true, diagnosis: expect.stringContaining("GET") }],
])("%s meets a %i", async (policy, status, arrivals, delivery) => {
  const final = await app.receiver();
  const { event } = await publishTo(policy, (_, response) => response.writeHead(status, { location: final.url }).end());
  const { body_dropped, diagnosis } = await deliveryOnce(app, event, delivery);
  expect(final.requests.map(({ method, body }) => [method, body.toString()])).toEqual(arrivals);
  expect((await attemptsOf(app, event))[0]).toMatchObject({ body_dropped, diagnosis });
});
