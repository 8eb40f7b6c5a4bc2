import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import { eventIdsAt, EVENTS, idsOf, times, useInstallation } from "@/e2e/support/scenario";
import { newIdempotencyKey } from "@/e2e/support/furnished-tenant";
import { HOURLY, newSubject, type Subject } from "./steps";

const app = await useInstallation();
app.startWorker();

const ROUNDS = 3;
const MOST_PER_PUBLISHER = 200;

/** Makes a change in the midst of six publishers, and gives what they published. */
async function publishThrough(subject: Subject, change: () => Promise<unknown>) {
  const events: Json[] = [];
  let changed = false;
  const publishers = times(6, async () => {
    for (let count = 0; !changed && count < MOST_PER_PUBLISHER; count++) events.push(await subject.publish());
  });
  await subject.receiver.waitForRequests(1);
  await change();
  changed = true;
  await Promise.all(publishers);
  return events;
}

test("ten replays at once with one key make one, and all get it", async () => {
  const subject = await newSubject(app);
  const event = await subject.attempt();
  const key = newIdempotencyKey();
  const answers = await Promise.all(times(10, () => subject.replay(event, {}, key)));
  expect(answers.map(({ status, body }) => [status, body])).toEqual(times(10, () => [202, answers[0]?.body]));
  await subject.drained();
  expect(eventIdsAt(subject.receiver)).toEqual([event.id, event.id]);
});

test("ten replays at once with their own keys make one, and nine are refused", async () => {
  const subject = await newSubject(app);
  const event = await subject.attempt();
  const answers = await Promise.all(times(10, () => subject.replay(event)));
  const refused = answers.filter(({ status }) => status !== 202).map(({ body }) => body.code);
  expect(refused).toEqual(times(9, () => expect.stringMatching(/^replay_(pending_work|cooldown)$/)));
  await subject.drained();
  expect(eventIdsAt(subject.receiver)).toEqual([event.id, event.id]);
});

test("a publish that races a deactivation is skipped, or delivered once the endpoint is back", async () => {
  for (let round = 0; round < ROUNDS; round++) {
    const subject = await newSubject(app);
    const events = await publishThrough(subject, () => subject.post("deactivate"));
    await subject.post("activate");
    await subject.drained();
    const queued = events.filter(({ deliveries }) => deliveries[0].status !== "skipped");
    expect(eventIdsAt(subject.receiver).sort()).toEqual(idsOf(queued).sort());
  }
});

test("a publish that races a URL stop ends as url_changed, or goes to the new URL", async () => {
  for (let round = 0; round < ROUNDS; round++) {
    const subject = await newSubject(app, 500, HOURLY);
    const moved = await app.receiver();
    const events = await publishThrough(subject, () => subject.change({ url: moved.url, pending: "stop" }));
    await subject.drained();
    const stopped = (await subject.deliveries()).filter(({ reason }) => reason === "url_changed");
    expect([...stopped.map(({ event_id }) => event_id), ...eventIdsAt(moved)].sort()).toEqual(idsOf(events).sort());
  }
});

test("a publish that races a deletion has no delivery, or one that ends as endpoint_deleted", async () => {
  for (let round = 0; round < ROUNDS; round++) {
    const subject = await newSubject(app, 500, HOURLY);
    const events = await publishThrough(subject, () => app.api.ok("DELETE", subject.path));
    await subject.drained();
    const reasons = (await subject.deliveries()).map(({ reason }) => reason);
    expect(reasons).toEqual(events.flatMap(({ deliveries }) => deliveries.map(() => "endpoint_deleted")));
  }
});

test("a replay that races an erasure is refused or cancelled, and keeps no response", async () => {
  const subject = await newSubject(app, (request, response) => response.writeHead(500).end(request.body), HOURLY);
  for (let round = 0; round < 10; round++) {
    const event = await subject.publish({ payload: ["canary"], occurred_at: new Date(Date.now() - 60_000) });
    const [{ status }] = await Promise.all([
      subject.replay(event, { outside_window: true }),
      app.api.ok("DELETE", `${EVENTS}/${event.id}/payload`, { reason: "Asked to" }),
    ]);
    expect([202, 410]).toContain(status);
    await subject.drained();
    expect(JSON.stringify(await app.api.all(`${EVENTS}/${event.id}/attempts`))).not.toContain("canary");
  }
});

test("a cancellation that races a retry now leaves nothing scheduled", async () => {
  // Both retries may come before a cancellation, and must leave it something to cancel.
  const subject = await newSubject(app, 500, { retry: { delays_seconds: [3600, 3600, 3600] } });
  const events = await Promise.all(times(10, () => subject.attempt()));
  const paths = events.flatMap(({ deliveries }) =>
    ["retry", "cancel"].map((action) => `/v1/deliveries/${deliveries[0].id}/${action}`),
  );
  const answers = await Promise.all([`${subject.path}/retry`, ...paths].map((path) => app.api.send("POST", path)));
  expect(answers.filter(({ status }) => status !== 200 && status !== 409)).toEqual([]);
  await subject.drained();
  expect((await subject.deliveries()).map(({ reason }) => reason)).toEqual(times(10, () => "cancelled"));
});
