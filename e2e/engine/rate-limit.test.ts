import { expect, test } from "vitest";
import type { Receiver } from "@/e2e/support/receiver";
import {
  countDeliveries,
  deliveryOnce,
  ENDPOINTS,
  eventIdsAt,
  holdingReceiver,
  invalid,
  publishMany,
  query,
  refusal,
  untilDelivered,
  useInstallation,
} from "@/e2e/support/scenario";
import { loseClaim } from "@/e2e/support/time-travel";

const app = await useInstallation();
app.startWorker();
app.startWorker();

const SLOWEST = 0.000_01;

async function limited(rate_limit_per_second: number | null) {
  const receiver = await app.receiver();
  return { receiver, endpoint: await app.endpoint(receiver.url, { rate_limit_per_second }) };
}

/** Once another endpoint's later event is through, the workers have seen whatever was published before it. */
async function requestsSoFar(receiver: Receiver): Promise<number> {
  const other = await limited(null);
  await deliveryOnce(app, await app.publish(other.endpoint.tenant_id), { status: "delivered" });
  return receiver.requests.length;
}

test.each([
  [5, 12],
  [200, 500],
])("three workers together keep to %i a second, and drop nothing", async (rate, count) => {
  const { receiver, endpoint } = await limited(rate);
  await publishMany(app, endpoint.tenant_id, count);
  await untilDelivered(app, endpoint.tenant_id, count);
  expect(new Set(eventIdsAt(receiver)).size).toBe(count);
  expect(receiver.requests).toHaveLength(count);

  // By the times of arming, which a busy test machine cannot bunch up as it can arrivals.
  const attempts = await query(app, "select started_at from chasqui.attempt where tenant_id = $1", endpoint.tenant_id);
  const times = attempts.map(({ started_at }) => started_at.getTime()).sort((a, b) => a - b);
  const burst = Math.max(1, rate / 10);
  for (const [index, time] of times.entries()) {
    const withinASecond = times.slice(index).filter((other) => other < time + 1000);
    expect(withinASecond.length).toBeLessThanOrEqual(rate + burst);
  }
});

test("what waits for the limit stays queued, and a change of the limit is followed", async () => {
  const { receiver, endpoint } = await limited(SLOWEST);
  const change = (rate_limit_per_second: number | null) =>
    app.api.ok("PATCH", `${ENDPOINTS}/${endpoint.id}`, { rate_limit_per_second });
  await publishMany(app, endpoint.tenant_id, 5);
  await untilDelivered(app, endpoint.tenant_id, 1);
  expect(await requestsSoFar(receiver)).toBe(1);
  expect(await countDeliveries(app, endpoint.tenant_id, "queued")).toBe(4);

  await change(100);
  await untilDelivered(app, endpoint.tenant_id, 5);
  await change(SLOWEST);
  await publishMany(app, endpoint.tenant_id, 5);
  await untilDelivered(app, endpoint.tenant_id, 6);
  expect(await requestsSoFar(receiver)).toBe(6);
  await change(null);
  await untilDelivered(app, endpoint.tenant_id, 10);
});

test("a limit set later applies to the very next publish, and to retries too", async () => {
  const { receiver, endpoint } = await limited(null);
  await publishMany(app, endpoint.tenant_id, 20);
  await untilDelivered(app, endpoint.tenant_id, 20);
  receiver.respondWith(400);
  const policy = await app.policy({ retry: { delays_seconds: [0.01, 0.01] } });
  await app.api.ok("PATCH", `${ENDPOINTS}/${endpoint.id}`, { rate_limit_per_second: SLOWEST, policy });
  const event = await app.publish(endpoint.tenant_id);
  await deliveryOnce(app, event, { status: "retrying" });
  await expect.poll(() => query(app, "select from chasqui.ready where endpoint_id = $1", endpoint.id)).toHaveLength(1);
  expect(await requestsSoFar(receiver)).toBe(21);
});

test("an attempt that was lost with its worker goes ahead of the backlog", async () => {
  const receiver = await holdingReceiver(app);
  const endpoint = await app.endpoint(receiver.url, { rate_limit_per_second: SLOWEST });
  const [lost] = await publishMany(app, endpoint.tenant_id, 50);
  await receiver.waitForRequests(1);
  await loseClaim(app, lost.deliveries[0].id, 1);
  await expect.poll(() => query(app, "select from chasqui.ready where endpoint_id = $1", endpoint.id)).toHaveLength(50);
  receiver.release();
  await app.api.ok("PATCH", `${ENDPOINTS}/${endpoint.id}`, { rate_limit_per_second: 1 });
  await receiver.waitForRequests(2);
  expect(eventIdsAt(receiver).slice(0, 2)).toEqual([lost.id, lost.id]);
});

test.each([0, -1, 1e-300, 1_000_001])("a limit of %d is refused", async (rate_limit_per_second) => {
  const answer = await app.api.send("POST", ENDPOINTS, { tenant_id: "t", url: app.url, rate_limit_per_second });
  expect(refusal(answer)).toEqual(invalid("rate_limit_per_second"));
});
