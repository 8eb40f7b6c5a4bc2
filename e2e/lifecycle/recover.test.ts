import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import { newIdempotencyKey } from "@/e2e/support/furnished-tenant";
import {
  eventIdsAt,
  idsOf,
  invalid,
  POLICIES,
  publishMany,
  query,
  refusal,
  useInstallation,
} from "@/e2e/support/scenario";
import { skipToRetry } from "@/e2e/support/time-travel";
import { auditOf, HOURLY, inSeconds, newSubject, ONE_ATTEMPT, type Subject } from "./steps";

const app = await useInstallation();
app.startWorker();

const since = "1970-01-01T00:00:00Z";
const ONE_RETRY = { retry: { delays_seconds: [3600] }, adaptive: false };
const NOTHING = { delivered: 0, failed: 0, body_dropped: 0, retrying: 0, pending: 0, causes: [] };

const preview = (subject: Subject, fields?: object) => subject.post("replays", { since, dry_run: true, ...fields });
const send = (subject: Subject, fields?: object, key = newIdempotencyKey()) =>
  app.api.send("POST", `${subject.path}/replays`, { since, reason: "Outage", retries: "include", ...fields }, key);
const recover = async (...request: Parameters<typeof send>) => (await send(...request)).body;
const outcome = (job: Json) => expect.poll(async () => (await app.api.ok("GET", `/v1/bulk-replays/${job.id}`)).outcome);
const counted = (subject: Subject) => expect.poll(() => preview(subject));
const setPolicy = ({ endpoint }: Subject, fields: object) =>
  app.api.ok("PATCH", `${POLICIES}/${endpoint.policy}`, fields);

/** Puts an open circuit's own probes out of the test's reach. */
async function holdProbes({ endpoint }: Subject) {
  const postpone = `update chasqui.circuit set next_probe_at = now() + '1 day', next_look_at = now() + '1 day'
    where endpoint_id = $1 and opened_at is not null returning 1`;
  await expect.poll(() => query(app, postpone, endpoint.id)).toHaveLength(1);
}

test("200 deliveries that were counted as waiting all arrive, though their last retry has since opened the circuit", async () => {
  const subject = await newSubject(app, 500, ONE_RETRY);
  const events = await publishMany(app, subject.endpoint.tenant_id, 200);
  await counted(subject).toMatchObject({ waiting: 200, failed: 0 });
  await setPolicy(subject, { adaptive: true });
  await query(app, "update chasqui.later set due_at = now() where endpoint_id = $1", subject.endpoint.id);
  await query(app, "update chasqui.delivery set next_retry_at = now() where endpoint_id = $1", subject.endpoint.id);
  await holdProbes(subject);
  await expect.poll(() => subject.deliveries("status=sending")).toEqual([]);

  subject.receiver.respondWith(200);
  subject.receiver.requests.length = 0;
  const job = await recover(subject);
  expect(job.total).toBeGreaterThanOrEqual(20);
  await outcome(job).toEqual({ ...NOTHING, delivered: 200 });
  expect(eventIdsAt(subject.receiver).sort()).toEqual(idsOf(events).sort());
  expect(await subject.deliveries(`replay_id=${job.id}&status=delivered`)).toHaveLength(200);
});

test.each([
  ["failed", { ...ONE_ATTEMPT, adaptive: true }],
  ["waiting", { ...HOURLY, adaptive: true }],
])("it probes an open circuit at once with what has %s", async (_, policy) => {
  const subject = await newSubject(app, 410, policy);
  await subject.attempt();
  await holdProbes(subject);
  subject.receiver.respondWith(200);
  await outcome(await recover(subject)).toEqual({ ...NOTHING, delivered: 1 });
});

test("it ends a wait that the receiver asked for", async () => {
  const subject = await newSubject(app, (_, response) => response.writeHead(429, { "retry-after": "3000" }).end(), {
    ...HOURLY,
    adaptive: true,
  });
  await subject.attempt();
  subject.receiver.respondWith(200);
  await outcome(await recover(subject)).toEqual({ ...NOTHING, delivered: 1 });
});

test("its outcome says what failed for good, what will be retried, and why", async () => {
  const subject = await newSubject(app, 500, { ...ONE_ATTEMPT, adaptive: false });
  const [refused, cancelled] = [await subject.attempt(), await subject.attempt()];
  await setPolicy(subject, ONE_RETRY);
  const [taken, ...exhausted] = [await subject.attempt(), await subject.attempt(), await subject.attempt()];
  subject.receiver.respondWith(({ headers }, response) =>
    response.writeHead(headers["webhook-id"] === taken.id ? 200 : 401).end(),
  );
  const job = await recover(subject);
  expect(job).toMatchObject({ total: 2, retried: 3 });
  const unauthorized = { reason: null, diagnosis: expect.stringContaining("401") };
  await outcome(job).toEqual({
    delivered: 1,
    failed: 2,
    body_dropped: 0,
    retrying: 2,
    pending: 0,
    causes: [{ count: 4, ...unauthorized }],
  });

  const covered = await subject.deliveries(`replay_id=${job.id}`);
  expect(covered.map(({ event_id }) => event_id).sort()).toEqual(
    idsOf([refused, cancelled, taken, ...exhausted]).sort(),
  );
  await app.api.ok("POST", `/v1/deliveries/${covered.find(({ event_id }) => event_id === cancelled.id).id}/cancel`);
  await outcome(job).toMatchObject({
    failed: 3,
    retrying: 1,
    causes: [
      { count: 3, ...unauthorized },
      { count: 1, reason: "cancelled", diagnosis: null },
    ],
  });
  expect(await auditOf(app, job.id, "bulk_replay.started")).toMatchObject([{ details: { total: 2, retried: 3 } }]);
});

test("a retry in flight is taken in, and its result counts", async () => {
  const subject = await newSubject(app, 500, { ...ONE_ATTEMPT, adaptive: false });
  await subject.attempt();
  await setPolicy(subject, ONE_RETRY);
  const event = await subject.attempt();
  let fail = () => {};
  subject.receiver.respondWith((_, response) => void (fail = () => void response.writeHead(500).end()));
  await skipToRetry(app, event.deliveries[0].id);
  await subject.receiver.waitForRequests(3);
  subject.receiver.respondWith(200);

  const job = await recover(subject);
  expect(job).toMatchObject({ total: 1, retried: 1 });
  await outcome(job).toMatchObject({ delivered: 1, pending: 1 });
  fail();
  await outcome(job).toMatchObject({ delivered: 1, failed: 1, pending: 0 });
});

test("`only` replays nothing, a repeat does nothing, and scheduled retries come forward once a minute", async () => {
  const subject = await newSubject(app, 500, { ...ONE_ATTEMPT, adaptive: false });
  await subject.attempt();
  await setPolicy(subject, HOURLY);
  await subject.attempt();
  const key = newIdempotencyKey();
  const job = await recover(subject, { retries: "only" }, key);
  expect(job).toMatchObject({ status: "done", total: 0, retried: 1 });
  await outcome(job).toMatchObject({ retrying: 1, pending: 0 });
  expect(await recover(subject, { retries: "only" }, key)).toEqual(job);
  expect(refusal(await send(subject, {}, key))).toEqual([409, "idempotency_conflict"]);
  expect(refusal(await send(subject, { retries: true }))).toEqual(invalid("retries"));
  expect(refusal(await send(subject))).toEqual([429, "retry_cooldown"]);
  expect(await app.api.all(`${subject.path}/replays`)).toHaveLength(1);

  const [waiting] = await subject.deliveries("status=retrying");
  await app.api.ok("POST", `/v1/deliveries/${waiting.id}/cancel`);
  expect(await recover(subject)).toMatchObject({ total: 1, retried: 0 });
});

test("test events are neither counted, replayed nor retried", async () => {
  const subject = await newSubject(app, 500, { ...ONE_ATTEMPT, adaptive: false });
  await subject.post("test");
  await expect.poll(() => subject.deliveries("status=failed")).toHaveLength(1);
  await setPolicy(subject, ONE_RETRY);
  await subject.post("test");
  const event = await subject.attempt();
  await expect.poll(() => subject.deliveries("status=retrying")).toHaveLength(2);
  expect(await preview(subject)).toMatchObject({ failed: 0, waiting: 1 });
  expect(await preview(subject, { since: inSeconds(60) })).toMatchObject({ older: 0 });

  subject.receiver.respondWith(200);
  await outcome(await recover(subject)).toEqual({ ...NOTHING, delivered: 1 });
  expect(eventIdsAt(subject.receiver).slice(3)).toEqual([event.id]);
  const [{ next_retry_at }] = await subject.deliveries("status=retrying");
  expect(next_retry_at > inSeconds(60)).toBe(true);
});

test("a dry run counts the lost events before its range, and says where a range would have to start", async () => {
  const subject = await newSubject(app, 500, ONE_ATTEMPT);
  const [resolved, oldest] = [await subject.attempt(), await subject.attempt(), await subject.attempt()];
  subject.receiver.respondWith(200);
  await subject.replay(resolved);
  const later = await preview(subject, { since: inSeconds(60) });
  expect(later).toMatchObject({ failed: 0, older: 2, oldest_occurred_at: oldest.occurred_at });
  expect(await preview(subject, { since: later.oldest_occurred_at })).toMatchObject({
    failed: 2,
    older: 0,
    oldest_occurred_at: null,
  });
});
