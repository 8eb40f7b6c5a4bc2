import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import { attemptsOf, deliveryOnce, eventIdsAt, invalid, refusal, useInstallation } from "@/e2e/support/scenario";
import { skipToRetry } from "@/e2e/support/time-travel";
import { LIMITS } from "@/lib/contracts/common/limits";
import { auditOf, HOURLY, inSeconds, newSubject, type Subject } from "./steps";

const app = await useInstallation();

const historyOf = ({ path }: Subject) => app.api.ok("GET", `${path}/activation-windows`);
const untilActive = ({ path }: Subject, active: boolean) =>
  expect.poll(() => app.api.ok("GET", path)).toMatchObject({ active });

test("activating sends no history, and the history says who made each gap and what it skipped", async () => {
  const subject = await newSubject(app, 200, undefined, { active: false });
  const skipped = [await subject.publish()];
  const opened = await subject.post("activate", { reason: "Go live" });
  const sent = await subject.attempt();
  expect(await subject.post("deactivate", { reason: "Maintenance" })).toMatchObject({
    active: false,
    active_since: null,
  });
  skipped.push(await subject.publish(), await subject.publish());
  expect((await historyOf(subject)).skipped_since).toBe(2);
  await subject.post("activate");
  await subject.drained();

  expect(eventIdsAt(subject.receiver)).toEqual([sent.id]);
  for (const event of skipped) await deliveryOnce(app, event, { status: "skipped", reason: "endpoint_inactive" });
  const by = { type: "api_key" };
  expect(await historyOf(subject)).toMatchObject({
    skipped_since: 0,
    data: [
      { ended_at: null, closed_by: null, skipped_before: 2 },
      {
        started_at: opened.active_since,
        opened_by: by,
        opened_reason: "Go live",
        closed_by: by,
        closed_reason: "Maintenance",
        skipped_before: 1,
      },
    ],
  });
});

test("an event published late goes out only if it occurred in the current window, to the millisecond", async () => {
  const subject = await newSubject(app);
  await subject.post("deactivate");
  const start = Date.parse((await subject.post("activate")).active_since);
  const occurring = (time: number) => subject.attempt({ occurred_at: new Date(time).toISOString() });
  for (const time of [Date.parse(subject.endpoint.active_since), start - 1]) {
    await deliveryOnce(app, await occurring(time), { status: "skipped", reason: "before_activation" });
  }
  const onTime = await occurring(start);
  expect(eventIdsAt(subject.receiver)).toEqual([onTime.id]);
});

test("repeating an activation or a deactivation, even at once, changes nothing", async () => {
  const subject = await newSubject(app);
  for (const action of ["deactivate", "activate"]) await Promise.all([1, 2, 3].map(() => subject.post(action)));
  expect((await historyOf(subject)).data).toHaveLength(2);
  expect(await auditOf(app, subject.endpoint.id, "endpoint.deactivated")).toHaveLength(1);
  expect(await auditOf(app, subject.endpoint.id, "endpoint.activated")).toHaveLength(1);
});

test("the window's start survives every other change", async () => {
  const subject = await newSubject(app);
  await subject.change({ url: `${subject.receiver.url}/new`, pending: "stop" });
  await subject.post("secret/rotate", { overlap_seconds: 0 });
  await subject.change({ policy: "cufy", event_types: ["invoice.*"] });
  const { active_since } = subject.endpoint;
  expect(await subject.post("activate")).toMatchObject({ active_since });
  await deliveryOnce(app, await subject.publish({ occurred_at: active_since }), { status: "delivered" });
});

test("a held delivery goes on with its remaining attempts", async () => {
  const subject = await newSubject(app, 500, HOURLY);
  const event = await subject.attempt();
  await subject.post("deactivate");
  await skipToRetry(app, event.deliveries[0].id);
  await deliveryOnce(app, event, { status: "held", attempts: 1 });
  await subject.post("activate");
  await deliveryOnce(app, event, { status: "retrying", attempts: 2 });
  await skipToRetry(app, event.deliveries[0].id);
  await deliveryOnce(app, event, { status: "failed", reason: "exhausted", attempts: 3 });
  expect(subject.receiver.requests.map(({ headers }) => headers["webhook-attempt"])).toEqual(["1", "2", "3"]);
});

test("a scheduled activation releases what is held at its time, and a scheduled deactivation closes at its", async () => {
  const subject = await newSubject(app, 500, HOURLY);
  const held = await subject.attempt();
  await subject.post("deactivate");
  await skipToRetry(app, held.deliveries[0].id);
  subject.receiver.respondWith(200);
  const opens = inSeconds(1);
  await subject.post("activate", { at: opens });
  await deliveryOnce(app, held, { status: "delivered" });
  expect(Date.parse((await attemptsOf(app, held))[1].started_at)).toBeGreaterThanOrEqual(Date.parse(opens));

  const closes = inSeconds(1);
  await subject.post("deactivate", { at: closes });
  await untilActive(subject, false);
  await deliveryOnce(app, await subject.publish(), { status: "skipped" });
  expect((await historyOf(subject)).data[0]).toMatchObject({ started_at: opens, ended_at: closes });
});

test("a schedule can be moved, overtaken and called off", async () => {
  const subject = await newSubject(app);
  const [soon, later, last] = [inSeconds(1000), inSeconds(2000), inSeconds(3000)];
  const unscheduled = { activates_at: null, deactivates_at: null };
  await subject.post("deactivate", { at: soon });
  await subject.post("activate", { at: last });
  expect(await subject.post("activate", { at: later })).toMatchObject({
    active: true,
    deactivates_at: soon,
    activates_at: later,
  });
  await app.api.ok("DELETE", `${subject.path}/schedule`);
  expect(await app.api.ok("GET", subject.path)).toMatchObject({ active: true, ...unscheduled });
  expect((await historyOf(subject)).data).toMatchObject([{ ended_at: null, closed_by: null }]);

  await subject.post("deactivate");
  await subject.post("activate", { at: later });
  await deliveryOnce(app, await subject.publish(), { status: "skipped", reason: "endpoint_inactive" });
  expect(await subject.post("deactivate")).toMatchObject({ active: false, ...unscheduled });
  await subject.post("activate", { at: later });
  expect(await subject.post("activate")).toMatchObject({ active: true, ...unscheduled });
});

const hour = (number: number) => new Date(Date.UTC(2099, 0, 1, number)).toISOString();
const gap = (from: number, until: number) => [
  { action: "deactivate", at: hour(from) },
  { action: "activate", at: hour(until) },
];

test("each gap is scheduled, moved and called off by itself, and keeps its reason", async () => {
  const subject = await newSubject(app);
  const callOff = (at: string) => app.api.send("DELETE", `${subject.path}/schedule?at=${at}`);
  for (const { action, at } of [...gap(10, 12), ...gap(34, 36)]) await subject.post(action, { at, reason: at });
  expect((await subject.post("activate", { at: hour(8) })).schedule).toEqual([...gap(10, 12), ...gap(34, 36)]);
  expect(await auditOf(app, subject.endpoint.id, "endpoint.activated")).toHaveLength(2);
  await subject.post("activate", { at: hour(13) });
  const { schedule } = await subject.post("deactivate", { at: hour(1), until: hour(2), reason: "First" });
  expect(schedule).toEqual([...gap(1, 2), ...gap(10, 13), ...gap(34, 36)]);
  expect((await historyOf(subject)).data.map((each: Json) => [each.opened_reason, each.closed_reason])).toEqual([
    [hour(36), null],
    [null, hour(34)],
    ["First", hour(10)],
    [null, "First"],
  ]);

  expect(refusal(await callOff(""))).toEqual(invalid("at"));
  expect(refusal(await callOff(hour(11)))).toEqual([404, "not_found"]);
  expect((await callOff(hour(10))).body.schedule).toEqual([...gap(1, 2), ...gap(34, 36)]);
  expect(await auditOf(app, subject.endpoint.id, "endpoint.unscheduled")).toMatchObject([
    { details: { scheduled_for: hour(10) } },
  ]);

  expect(await subject.post("deactivate", { until: hour(3) })).toMatchObject({
    active: false,
    schedule: [{ at: hour(3) }, ...gap(34, 36)],
  });
  expect(await subject.post("activate")).toMatchObject({ active: true, schedule: gap(34, 36) });
  await deliveryOnce(app, await subject.publish(), { status: "delivered" });
  expect(await subject.post("deactivate")).toMatchObject({ active: false, schedule: [] });
});

test("gaps that are scheduled at once are all kept, up to the limit, and each must end after it begins", async () => {
  const subject = await newSubject(app);
  const schedule = (from: number, until: number) =>
    app.api.send("POST", `${subject.path}/deactivate`, { at: hour(from), until: hour(until) });
  expect(refusal(await schedule(5, 5))).toEqual(invalid("until"));
  const starts = Array.from({ length: LIMITS.scheduledChanges / 2 }, (_, place) => 2 * place);
  for (let place = 0; place < starts.length; place += 5) {
    await Promise.all(starts.slice(place, place + 5).map((start) => schedule(start, start + 1)));
  }
  expect((await schedule(500, 501)).body.detail).toContain("at most 100 scheduled changes");
  expect((await app.api.ok("GET", subject.path)).schedule).toEqual(starts.flatMap((start) => gap(start, start + 1)));
});

test.each(["activate", "deactivate"])("%s refuses a time that is past or has no offset", async (action) => {
  const subject = await newSubject(app, 200, undefined, { active: action === "deactivate" });
  const before = await historyOf(subject);
  for (const at of [inSeconds(-60), "2999-01-01T00:00:00"]) {
    expect(refusal(await app.api.send("POST", `${subject.path}/${action}`, { at }))).toEqual(invalid("at"));
  }
  expect(await historyOf(subject)).toEqual(before);
});
