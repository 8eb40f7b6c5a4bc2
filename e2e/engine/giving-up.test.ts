import { expect, test } from "vitest";
import { newSubject } from "@/e2e/lifecycle/steps";
import type { Json } from "@/e2e/support/api-client";
import { deliveryOnce, holdingReceiver, query, useInstallation } from "@/e2e/support/scenario";
import { loseClaim, skipToProbe, skipToRetry, skipWait } from "@/e2e/support/time-travel";

const app = await useInstallation();
/** Attempts at 0, 1, 2 and 3 hours. */
const THREE_HOURS = {
  retry: { first_seconds: 3600, factor: 1, max_seconds: 3600, give_up_seconds: 11_000 },
  jitter: 0,
};

/** Moves a waiting delivery's whole past four days back, so that its retry is long overdue. */
async function letFourDaysPass(event: Json): Promise<void> {
  await query(
    app,
    `with aged as (
       update chasqui.delivery set first_attempt_at = first_attempt_at - interval '4 days',
         next_retry_at = next_retry_at - interval '4 days'
       where id = $1)
     update chasqui.later set due_at = due_at - interval '4 days' where delivery_id = $1`,
    event.deliveries[0].id,
  );
}

/** Lets the retries come one by one from this attempt on, and says how many there were in all. */
async function attemptsUntilExhausted(
  event: Json,
  attempts: number,
  beforeEach?: () => Promise<void>,
): Promise<number> {
  const { id, status } = await deliveryOnce(app, event, { attempts, status: expect.not.stringMatching("sending") });
  if (status === "failed" || attempts > 10) return attempts;
  await skipToRetry(app, id);
  await beforeEach?.();
  return attemptsUntilExhausted(event, attempts + 1, beforeEach);
}

test("time spent held does not count towards giving up", async () => {
  const subject = await newSubject(app, 500, THREE_HOURS);
  const event = await subject.attempt();
  await subject.post("deactivate");
  await letFourDaysPass(event);
  await subject.post("activate");
  expect(await attemptsUntilExhausted(event, 2)).toBe(4);
});

test("nor does time spent behind an open circuit", async () => {
  const subject = await newSubject(app, 410, THREE_HOURS);
  const event = await subject.attempt();
  await letFourDaysPass(event);
  await skipToProbe(app, subject.endpoint.id);
  expect(await attemptsUntilExhausted(event, 2, () => skipToProbe(app, subject.endpoint.id))).toBe(4);
});

test("nor do the waits that the receiver asked for", async () => {
  const subject = await newSubject(
    app,
    (_, response) => response.writeHead(429, { "Retry-After": "3600" }).end(),
    THREE_HOURS,
  );
  const event = await subject.publish();
  for (let attempts = 1; attempts <= 5; attempts += 1) {
    await deliveryOnce(app, event, { status: "retrying", attempts });
    if (attempts === 5) subject.receiver.respondWith(500);
    await skipToRetry(app, event.deliveries[0].id);
    await skipWait(app, subject.endpoint.id);
  }
  expect(await attemptsUntilExhausted(event, 6)).toBe(5 + 4);
});

test("nor does the time for which a dead worker held its claim", async () => {
  const receiver = await holdingReceiver(app);
  const subject = await newSubject(app, receiver, THREE_HOURS);
  const event = await subject.publish();
  await receiver.waitForRequests(1);
  receiver.respondWith(500);
  await query(app, "update chasqui.lease set armed_at = armed_at - interval '4 days'");
  await loseClaim(app, event.deliveries[0].id, 1);
  expect(await attemptsUntilExhausted(event, 2)).toBe(1 + 4);
  receiver.release();
});
