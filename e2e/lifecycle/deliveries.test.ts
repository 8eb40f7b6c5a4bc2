import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import {
  attemptsOf,
  deliveryOnce,
  EVENTS,
  holdingReceiver,
  invalid,
  publishMany,
  query,
  refusal,
  useInstallation,
} from "@/e2e/support/scenario";
import { auditOf, HOURLY, isDrained, newSubject } from "./steps";

const app = await useInstallation();

const act = (event: Json, action: string) => app.api.send("POST", `/v1/deliveries/${event.deliveries[0].id}/${action}`);
const erase = (event: Json, body: object = { reason: "Asked to" }) =>
  app.api.send("DELETE", `${EVENTS}/${event.id}/payload`, body);

test("retry now makes a delivery's next attempt at once, once a minute", async () => {
  const subject = await newSubject(app, 500, HOURLY);
  const event = await subject.attempt();
  expect((await act(event, "retry")).status).toBe(200);
  const { id } = await deliveryOnce(app, event, { status: "retrying", attempts: 2 });
  const tooSoon = await act(event, "retry");
  expect([...refusal(tooSoon), tooSoon.headers.has("retry-after")]).toEqual([429, "retry_cooldown", true]);
  await query(app, "update chasqui.delivery set retried_at = retried_at - interval '1 minute' where id = $1", id);
  await act(event, "retry");
  await deliveryOnce(app, event, { status: "failed", attempts: 3 });
  expect(refusal(await act(event, "retry"))).toEqual([409, "delivery_not_pending"]);
  expect(await auditOf(app, id, "delivery.retried")).toHaveLength(2);
});

test("retry now on an endpoint takes each of its retries once, over more than one batch, and no other's", async () => {
  // A 4xx, which opens no circuit.
  const [subject, other] = [await newSubject(app, 400, HOURLY), await newSubject(app, 400, HOURLY)];
  await other.attempt();
  for (const count of [1000, 10]) await publishMany(app, subject.endpoint.tenant_id, count);
  const scheduled = async () =>
    (await query(app, "select from chasqui.later where endpoint_id = $1", subject.endpoint.id)).length;
  await expect.poll(scheduled).toBe(1010);
  expect(await subject.post("retry")).toEqual({ retried: 1010 });
  await expect.poll(scheduled).toBe(1010);
  expect([subject.receiver.requests.length, other.receiver.requests.length]).toEqual([2020, 1]);
  expect(refusal(await app.api.send("POST", `${subject.path}/retry`))).toEqual([429, "retry_cooldown"]);
  expect(await auditOf(app, subject.endpoint.id, "endpoint.retried")).toHaveLength(1);
});

test("a held delivery cannot be retried, but can be cancelled, which takes it out of the queue", async () => {
  const subject = await newSubject(app, 500, HOURLY);
  const event = await subject.attempt();
  await subject.post("deactivate");
  expect(refusal(await act(event, "retry"))).toEqual([409, "endpoint_inactive"]);
  expect(refusal(await app.api.send("POST", `${subject.path}/retry`))).toEqual([409, "endpoint_inactive"]);
  const cancelled = { status: 200, body: { status: "failed", reason: "cancelled", next_retry_at: null } };
  expect([await act(event, "cancel"), await act(event, "cancel")]).toMatchObject([cancelled, cancelled]);
  expect(await isDrained(app, subject.endpoint.id)).toBe(true);
  expect(await auditOf(app, event.deliveries[0].id, "delivery.cancelled")).toHaveLength(1);
});

test("a queued delivery that is cancelled is never sent, and a finished one cannot be cancelled", async () => {
  const receiver = await holdingReceiver(app);
  const subject = await newSubject(app, receiver, HOURLY, { max_concurrency: 1 });
  const [flying, queued] = [await subject.publish(), await subject.publish()];
  await receiver.waitForRequests(1);
  await act(queued, "cancel");
  expect((await act(flying, "retry")).body).toMatchObject({ status: "sending" });
  receiver.release();
  await subject.drained();
  expect(receiver.requests).toHaveLength(1);
  expect(refusal(await act(flying, "cancel"))).toEqual([409, "delivery_not_pending"]);
});

test("erasing removes the payload and the responses, cancels what is pending and keeps the record", async () => {
  const subject = await newSubject(
    app,
    (request, response) => response.writeHead(500, { "x-echo": "canary" }).end(request.body),
    HOURLY,
  );
  const event = await subject.attempt({ payload: { card: "canary" } });
  expect(refusal(await erase(event, {}))).toEqual(invalid("reason"));
  expect((await attemptsOf(app, event))[0].response_body).toContain("canary");
  expect([(await erase(event)).status, (await erase(event)).status]).toEqual([204, 204]);

  expect(refusal(await app.api.send("GET", `${EVENTS}/${event.id}/payload`))).toEqual([410, "payload_erased"]);
  const record = [await app.api.ok("GET", `${EVENTS}/${event.id}`), await attemptsOf(app, event)];
  expect(record).toMatchObject([
    { deliveries: [{ status: "failed", reason: "cancelled" }] },
    [{ response_status: 500 }],
  ]);
  expect(JSON.stringify(record)).not.toContain("canary");
  expect(await isDrained(app, subject.endpoint.id)).toBe(true);
  expect(await auditOf(app, event.id, "event.payload_erased")).toMatchObject([{ reason: "Asked to" }]);
});

test.each([
  [200, "delivered"],
  [500, "failed"],
])("a %i that arrives after the erasure is recorded without its body", async (code, status) => {
  const receiver = await holdingReceiver(app);
  const event = await (await newSubject(app, receiver, HOURLY)).publish();
  await receiver.waitForRequests(1);
  await erase(event);
  receiver.held[0]?.writeHead(code).end("canary");
  await deliveryOnce(app, event, { status, last_response_status: code });
  expect(await attemptsOf(app, event)).toMatchObject([{ response_body: null, response_headers: null }]);
});
