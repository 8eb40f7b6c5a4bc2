import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import {
  eventIdsAt,
  EVENTS,
  eventText,
  holdingReceiver,
  invalid,
  NOT_FOUND,
  POLICIES,
  query,
  refusal,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";
import { newIdempotencyKey } from "@/e2e/support/furnished-tenant";
import { auditOf, DAY_SECONDS, HOURLY, inSeconds, newSubject, ONE_ATTEMPT, type Subject, verifies } from "./steps";

const app = await useInstallation();

const check = (subject: Subject, event: Json) =>
  app.api.ok("GET", `${EVENTS}/${event.id}/replay-check?endpoint_id=${subject.endpoint.id}`);

test("a replay is the same event, sent to the current URL with the current secret and a full set of attempts", async () => {
  const subject = await newSubject(app, 500, ONE_ATTEMPT);
  const payload = '{"z":1, "10":2,"n":1152921506151679042,"f":1.0}';
  const event = await app.api.ok("POST", EVENTS, eventText(subject.endpoint.tenant_id, payload), WAIT);
  const moved = await app.receiver();
  await subject.change({ url: moved.url, pending: "stop" });
  const { secret } = await subject.post("secret/rotate", { overlap_seconds: 0 });
  expect(await check(subject, event)).toEqual({ outside_window: false, refusal: null });

  const answer = await subject.replay(event, { reason: "Receiver fixed" });
  const asked = { reason: "Receiver fixed", actor: { type: "api_key" } };
  expect(answer).toMatchObject({ status: 202, body: { event_id: event.id, trigger: "replay", replay: asked } });
  await subject.drained();
  expect(moved.requests).toMatchObject([{ headers: { "webhook-id": event.id, "webhook-attempt": "1" } }]);
  expect([String(moved.requests[0]?.body), verifies(moved.requests[0], secret)]).toEqual([payload, true]);
  expect(await subject.deliveries()).toMatchObject([{ status: "delivered" }, { status: "failed" }]);
  expect(await auditOf(app, event.id, "event.replayed")).toMatchObject([asked]);
});

test("as causes pile up, each refusal gives way to the one checked before it", async () => {
  const subject = await newSubject(app, 200, { ...HOURLY, replay_blocked_by: "any_pending" });
  const event = await subject.publish({ occurred_at: inSeconds(-2 * DAY_SECONDS) });
  const unmeant = await subject.publish({ occurred_at: inSeconds(-60) });
  async function expectRefusal(status: number, code: string) {
    expect(refusal(await subject.replay(event))).toEqual([status, code]);
    expect((await check(subject, event)).refusal.code).toBe(code);
  }
  expect((await subject.replay(event, { outside_window: true })).status).toBe(202);
  await subject.drained();

  await expectRefusal(429, "replay_cooldown");
  expect(Number((await subject.replay(event)).headers.get("retry-after"))).toSatisfy((wait) => wait > 0 && wait <= 60);
  subject.receiver.respondWith(500);
  await subject.attempt();
  await expectRefusal(409, "replay_pending_work");
  expect(refusal(await subject.replay(unmeant))).toEqual([409, "outside_activation_window"]);
  expect(await check(subject, unmeant)).toMatchObject({
    outside_window: true,
    refusal: { code: "replay_pending_work" },
  });
  await subject.post("deactivate");
  await expectRefusal(409, "endpoint_inactive");
  expect(refusal(await subject.replay(unmeant))).toEqual([409, "endpoint_inactive"]);
  await app.api.ok("PATCH", `${POLICIES}/${subject.endpoint.policy}`, { replay_window_days: 1 });
  await expectRefusal(409, "replay_window_expired");
  await app.api.ok("DELETE", `${EVENTS}/${event.id}/payload`, { reason: "Asked to" });
  await expectRefusal(410, "payload_erased");
  await app.api.ok("DELETE", subject.path);
  expect(refusal(await subject.replay(event))).toEqual(NOT_FOUND);
  expect(await auditOf(app, event.id, "event.replayed")).toHaveLength(1);
});

test("an event that the filters passed over needs outside_window, and another tenant's is not found", async () => {
  const subject = await newSubject(app, 200, undefined, { event_types: ["order.*"] });
  const event = await subject.publish();
  expect(refusal(await subject.replay(event))).toEqual([409, "outside_activation_window"]);
  const foreign = await (await newSubject(app)).publish();
  for (const other of [foreign, { id: "evt_none" }]) {
    expect(refusal(await subject.replay(other, { outside_window: true }))).toEqual(NOT_FOUND);
  }
  await subject.replay(event, { outside_window: true });
  await subject.drained();
  expect(eventIdsAt(subject.receiver)).toEqual([event.id]);
});

test("under same_event, only that event blocks it, even when cancelled but still in flight", async () => {
  const receiver = await holdingReceiver(app);
  const subject = await newSubject(app, receiver, HOURLY);
  const flying = await subject.publish();
  await receiver.waitForRequests(1);
  await app.api.ok("POST", `/v1/deliveries/${flying.deliveries[0].id}/cancel`);
  expect(refusal(await subject.replay(flying))).toEqual([409, "replay_pending_work"]);
  const other = await subject.publish({ occurred_at: inSeconds(-60) });
  expect((await subject.replay(other, { outside_window: true })).status).toBe(202);
  receiver.release();
});

test("a replay needs a reason and a key", async () => {
  const subject = await newSubject(app);
  const event = await subject.attempt();
  expect(refusal(await subject.replay(event, {}, {}))).toEqual([400, "idempotency_key_required"]);
  for (const reason of [undefined, "", " \n", "x".repeat(501), "a\0"]) {
    expect(refusal(await subject.replay(event, { reason }))).toEqual(invalid("reason"));
  }
  expect((await subject.replay(event, { reason: "x".repeat(500) })).status).toBe(202);
});

test("a key gives its first answer before any refusal, and remembers no refusal", async () => {
  const subject = await newSubject(app);
  const event = await subject.attempt();
  const key = newIdempotencyKey();
  await subject.post("deactivate");
  expect(refusal(await subject.replay(event, {}, key))).toEqual([409, "endpoint_inactive"]);
  await subject.post("activate");
  const { status, body } = await subject.replay(event, {}, key);
  expect(status).toBe(202);
  await app.api.ok("DELETE", subject.path);
  expect(await subject.replay(event, {}, key)).toMatchObject({ status, body });
  expect(refusal(await subject.replay(event, { reason: "Other" }, key))).toEqual([409, "idempotency_conflict"]);
});

test("the cooldown passes", async () => {
  const subject = await newSubject(app);
  const event = await subject.attempt();
  const { body } = await subject.replay(event);
  await subject.drained();
  await query(
    app,
    "update chasqui.delivery set created_at = created_at - interval '60 seconds' where id = $1",
    body.id,
  );
  expect((await subject.replay(event)).status).toBe(202);
});

test("a replay keeps to max_pending, and recovers what overflowed once there is room", async () => {
  const subject = await newSubject(app, 500, { ...HOURLY, max_pending: 1 });
  const [waiting, overflowed] = [await subject.attempt(), await subject.publish()];
  expect(refusal(await subject.replay(overflowed))).toEqual([409, "backlog_full"]);
  await app.api.ok("POST", `/v1/deliveries/${waiting.deliveries[0].id}/cancel`);
  subject.receiver.respondWith(200);
  await subject.replay(overflowed);
  await subject.drained();
  expect(eventIdsAt(subject.receiver)).toEqual([waiting.id, overflowed.id]);
});
