import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import {
  eventIdsAt,
  EVENTS,
  holdingReceiver,
  idsOf,
  invalid,
  POLICIES,
  publishMany,
  refusal,
  useInstallation,
} from "@/e2e/support/scenario";
import { newIdempotencyKey } from "@/e2e/support/furnished-tenant";
import { auditOf, DAY_SECONDS, HOURLY, inSeconds, newSubject, ONE_ATTEMPT, type Subject } from "./steps";

const app = await useInstallation();

const since = "1970-01-01T00:00:00Z";
const NONE_LEFT_OUT = { cancelled: 0, too_old: 0, erased: 0, cooling_down: 0 };

const preview = (subject: Subject, fields?: object) => subject.post("replays", { since, dry_run: true, ...fields });
const start = (subject: Subject, fields?: object, key = newIdempotencyKey()) =>
  subject.post("replays", { since, reason: "Outage", ...fields }, key);
const read = (job: Json) => app.api.ok("GET", `/v1/bulk-replays/${job.id}`);

async function finish(subject: Subject, job: Json) {
  await expect.poll(() => read(job)).toMatchObject({ status: "done", finished_at: expect.any(String) });
  await subject.drained();
}

/** A bulk replay of skipped events, stalled on its first request. */
async function stalled(count: number, policy: object = ONE_ATTEMPT) {
  const receiver = await holdingReceiver(app);
  const subject = await newSubject(app, receiver, policy, { active: false, max_concurrency: 1 });
  const ids = idsOf(await publishMany(app, subject.endpoint.tenant_id, count)).sort();
  await subject.post("activate");
  const job = await start(subject, { outside_window: true });
  await receiver.waitForRequests(1);
  return { subject, receiver, job, ids };
}

test("it replays what failed or lost its body, and counts by cause what it leaves out", async () => {
  const subject = await newSubject(app, 500, { ...HOURLY, redirects: "follow", replay_blocked_by: "any_pending" });
  const { receiver, endpoint } = subject;
  const [cancelled] = [await subject.attempt(), await subject.attempt()];
  await app.api.ok("POST", `/v1/deliveries/${cancelled.deliveries[0].id}/cancel`);
  const setPolicy = (fields: object) => app.api.ok("PATCH", `${POLICIES}/${endpoint.policy}`, fields);
  await setPolicy({ retry: ONE_ATTEMPT.retry, replay_blocked_by: "same_event" });
  const [failed, erased, cooling, recovered] = await Promise.all([1, 2, 3, 4].map(() => subject.attempt()));
  await app.api.ok("DELETE", `${EVENTS}/${erased.id}/payload`, { reason: "Asked to" });
  for (const [event, code, status] of [
    [cooling, 500, "failed"],
    [recovered, 200, "delivered"],
  ]) {
    receiver.respondWith(code);
    await subject.replay(event);
    await expect.poll(async () => (await subject.deliveries(`event_id=${event.id}`))[0].status).toBe(status);
  }
  await subject.attempt();
  receiver.respondWith(({ path }, response) => response.writeHead(path === "/" ? 302 : 200, { location: "/b" }).end());
  const dropped = await subject.attempt();
  await subject.publish({ occurred_at: inSeconds(-60) });
  await subject.publish({ occurred_at: inSeconds(-31 * DAY_SECONDS) });
  await setPolicy({ replay_blocked_by: "any_pending" });

  const left_out = { cancelled: 1, too_old: 0, erased: 1, cooling_down: 1 };
  expect(await preview(subject)).toMatchObject({ total: 2, failed: 2, skipped: 1, waiting: 1, left_out });
  expect(await preview(subject, { outside_window: true })).toMatchObject({
    total: 3,
    left_out: { ...left_out, too_old: 1 },
  });
  expect(await app.api.all(`${subject.path}/replays`)).toEqual([]);

  receiver.respondWith(200);
  receiver.requests.length = 0;
  const job = await start(subject);
  expect(job).toMatchObject({ status: "running", total: 2, replayed: 0, left_out });
  await expect.poll(() => read(job)).toMatchObject({ status: "done", replayed: 2 });
  await expect
    .poll(() => subject.deliveries(`replay_id=${job.id}&status=delivered`))
    .toMatchObject([{ replay: { reason: "Outage" } }, {}]);
  expect(eventIdsAt(receiver).sort()).toEqual([failed.id, dropped.id].sort());
  expect(await auditOf(app, job.id, "bulk_replay.started")).toMatchObject([{ reason: "Outage" }]);
  expect(await start(subject)).toMatchObject({ status: "done", total: 0 });
});

test("its range is of occurred_at, and includes its start but not its end", async () => {
  const subject = await newSubject(app);
  const moments = [-400, -300, -200, -100].map(inSeconds);
  const events = await Promise.all(moments.map((occurred_at) => subject.publish({ occurred_at })));
  expect(await preview(subject, { until: "9999-01-01T00:00:00Z" })).toMatchObject({ skipped: 4 });
  expect(await preview(subject, { since: "9999-01-01T00:00:00Z" })).toMatchObject({
    skipped: 0,
    left_out: NONE_LEFT_OUT,
  });
  await finish(subject, await start(subject, { since: moments[1], until: moments[3], outside_window: true }));
  expect(eventIdsAt(subject.receiver).sort()).toEqual(idsOf(events.slice(1, 3)).sort());
});

test("it needs a key, a reason, a range and an active endpoint, and a repeat starts nothing", async () => {
  const subject = await newSubject(app);
  const refused = async (fields: object, headers = newIdempotencyKey()) =>
    refusal(await app.api.send("POST", `${subject.path}/replays`, { since, reason: "Outage", ...fields }, headers));
  expect(await refused({}, {})).toEqual([400, "idempotency_key_required"]);
  expect(await refused({ reason: undefined })).toEqual(invalid("reason"));
  expect(await refused({ until: since })).toEqual(invalid("until"));
  const key = newIdempotencyKey();
  const job = await start(subject, {}, key);
  await subject.post("deactivate");
  expect(await refused({})).toEqual([409, "endpoint_inactive"]);
  expect(await refused({ since: inSeconds(-1) }, key)).toEqual([409, "idempotency_conflict"]);
  expect(await start(subject, {}, key)).toEqual(job);
});

test("fresh events go first, and two bulk replays of one range send each event once", async () => {
  const { subject, receiver, job, ids } = await stalled(60);
  const second = await start(subject, { outside_window: true });
  const fresh = await subject.publish();
  // A worker that has found a later event has found this one.
  await (await newSubject(app)).attempt();
  receiver.release();
  for (const each of [job, second]) await finish(subject, each);
  expect(eventIdsAt(receiver)[1]).toBe(fresh.id);
  expect(eventIdsAt(receiver).sort()).toEqual([...ids, fresh.id]);
});

test("it shows its progress, and once cancelled queues nothing more", async () => {
  const { subject, receiver, job } = await stalled(200);
  expect(await read(job)).toMatchObject({ status: "running", total: 200, replayed: 20 });
  const cancel = () => app.api.ok("POST", `/v1/bulk-replays/${job.id}/cancel`);
  const cancelled = await cancel();
  expect(cancelled).toMatchObject({ status: "cancelled", replayed: 20 });
  receiver.release();
  await subject.drained();
  expect(await cancel()).toEqual(cancelled);
  expect(await auditOf(app, job.id, "bulk_replay.cancelled")).toHaveLength(1);
  expect(await preview(subject, { outside_window: true })).toMatchObject({ total: 180 });
});

test("it survives a restart of the worker, repeating and missing nothing", async () => {
  const { subject, receiver, job, ids } = await stalled(100);
  const stopped = app.stopWorkers();
  receiver.release();
  await stopped;
  expect(await read(job)).toMatchObject({ status: "running" });
  app.startWorker();
  await finish(subject, job);
  expect(eventIdsAt(receiver).sort()).toEqual(ids);
  expect(await read(job)).toMatchObject({ total: 100, replayed: 100 });
});

test("under max_pending it leaves room for fresh events, and overflows nothing", async () => {
  const { subject, receiver, job, ids } = await stalled(30, { ...ONE_ATTEMPT, max_pending: 6 });
  expect(await read(job)).toMatchObject({ replayed: 3 });
  const fresh = await publishMany(app, subject.endpoint.tenant_id, 3);
  receiver.release();
  await finish(subject, job);
  expect(eventIdsAt(receiver).sort()).toEqual([...ids, ...idsOf(fresh)].sort());
  expect(await subject.deliveries("status=failed")).toEqual([]);
});

test("it waits while the endpoint is inactive, and passes over what is erased meanwhile", async () => {
  const { subject, receiver, job, ids } = await stalled(40);
  await subject.post("deactivate");
  receiver.release();
  await expect.poll(() => subject.deliveries("status=held")).toHaveLength(19);
  await app.api.ok("DELETE", `${EVENTS}/${ids.pop()}/payload`, { reason: "Asked to" });
  await subject.publish();
  expect(await read(job)).toMatchObject({ status: "running", replayed: 20 });
  await subject.post("activate");
  await finish(subject, job);
  expect(eventIdsAt(receiver).sort()).toEqual(ids);
});

test("deleting the endpoint cancels it", async () => {
  const { subject, receiver, job } = await stalled(40);
  await app.api.ok("DELETE", subject.path);
  receiver.release();
  await subject.drained();
  expect(await app.api.ok("POST", `/v1/bulk-replays/${job.id}/cancel`)).toMatchObject({ status: "cancelled" });
  expect(receiver.requests).toHaveLength(1);
});
