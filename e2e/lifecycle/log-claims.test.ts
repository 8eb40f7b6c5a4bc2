import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import { describeNews } from "@/lib/domain/alerts/describe";
import {
  attemptsOf,
  deliveryOnce,
  EVENTS,
  holdingReceiver,
  idsOf,
  newKey,
  query,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";
import { HOURLY, newSubject, ONE_ATTEMPT, type Subject } from "./steps";

const app = await useInstallation();

const lost = async (subject: Subject) => idsOf(await subject.deliveries("lost=true"));
const isUntried = async ({ path }: Subject) => (await app.api.ok("GET", `${path}?include_activity=true`)).url_untried;
const erase = (event: Json) => app.api.ok("DELETE", `${EVENTS}/${event.id}/payload`, { reason: "Asked to" });

async function csvOf({ endpoint }: Subject): Promise<Json[]> {
  const { text } = await app.api.send("GET", `/v1/deliveries?endpoint_id=${endpoint.id}&format=csv`);
  return parse(text, { columns: true });
}

test("a result stays with the URL that it came from, in the API, the CSV and an alert", async () => {
  const subject = await newSubject(app, 200, ONE_ATTEMPT);
  const [old, moved] = ["old", "new"].map((key) => `${subject.receiver.url}/hook?token=${key}-0123456789abcdef`);
  await subject.change({ url: old });
  await subject.attempt();
  subject.receiver.respondWith(404);
  const failed = (await subject.attempt()).deliveries[0];
  const news = [{ endpoint_id: subject.endpoint.id, since: new Date() }];
  const alerted = async () => (await describeNews(app.services.db.prisma, "", news))[0]?.last_failure;
  expect(await alerted()).toMatchObject({ id: failed.id });
  expect(await subject.deliveries()).toMatchObject([{ url_changed_since: false }, { url_changed_since: false }]);

  await subject.change({ url: moved });
  const before = { endpoint_url: moved, last_attempt_url: old, url_changed_since: true };
  expect(await subject.deliveries()).toMatchObject([before, { ...before, status: "delivered", diagnosis: null }]);
  expect(await csvOf(subject)).toMatchObject([
    { endpoint_url: old, last_response_status: "404" },
    { endpoint_url: old },
  ]);
  expect(await alerted()).toBeNull();
  const masked = await (await newKey(app, "read")).ok("GET", `/v1/deliveries/${failed.id}`);
  expect(masked).toMatchObject({ last_attempt_url: masked.endpoint_url, url_changed_since: true });
  expect(masked.last_attempt_url).not.toContain("0123456789");
});

test("a new URL is untried until a request has gone there, however that ends", async () => {
  const old = await holdingReceiver(app);
  const subject = await newSubject(app, old, ONE_ATTEMPT);
  expect(await isUntried(subject)).toBe(false);
  await subject.publish();
  await expect.poll(() => old.held.length).toBe(1);
  await subject.change({ url: (await app.receiver(500)).url });
  old.release(404);
  const activity = async () => (await app.api.ok("GET", `${subject.path}?include_activity=true`)).activity;
  await expect.poll(activity).toMatchObject({ health: "failing" });
  expect(await isUntried(subject)).toBe(true);

  await subject.attempt();
  expect(await isUntried(subject)).toBe(false);
  await subject.change({ url: (await app.receiver(200)).url });
  expect(await isUntried(subject)).toBe(true);
  await subject.post("test", {}, WAIT);
  await expect.poll(() => isUntried(subject)).toBe(false);

  await subject.change({ url: old.url });
  await query(app, "delete from chasqui.statistic where endpoint_id = $1", subject.endpoint.id);
  await query(
    app,
    "update chasqui.endpoint set url_changed_at = now() - interval '31 days' where id = $1",
    subject.endpoint.id,
  );
  expect(await isUntried(subject)).toBe(false);
});

test("an event is lost once, until a replay has delivered it, which resolves each of its failures", async () => {
  const receiver = await holdingReceiver(app);
  const subject = await newSubject(app, receiver, ONE_ATTEMPT);
  async function answer(status: number) {
    await expect.poll(() => receiver.held.length).toBe(1);
    receiver.answerOldest(status);
    await subject.drained();
  }
  const event = await subject.publish();
  await answer(404);
  expect(await lost(subject)).toEqual(idsOf(event.deliveries));

  const second = (await subject.replay(event)).body;
  expect(await lost(subject)).toEqual(idsOf(event.deliveries));
  await answer(404);
  expect(await lost(subject)).toEqual([second.id]);
  expect(idsOf(await subject.deliveries("lost=false"))).toEqual(idsOf(event.deliveries));

  const cancelled = (await subject.replay(event)).body;
  await expect.poll(() => receiver.held.length).toBe(1);
  await app.api.ok("POST", `/v1/deliveries/${cancelled.id}/cancel`);
  await answer(404);
  expect(await lost(subject)).toEqual([second.id]);

  await subject.replay(event);
  await answer(200);
  expect(await lost(subject)).toEqual([]);
  const [arrived, ...failures] = await subject.deliveries();
  const resolved = { status: "failed", resolved_by: arrived.id, resolved_at: arrived.last_attempt_at };
  expect([arrived, ...failures]).toMatchObject([{ resolved_by: null }, resolved, resolved, resolved]);
  expect(await csvOf(subject)).toMatchObject([{ resolved_by: "" }, resolved, resolved, resolved]);
});

test("tests, erased events and deleted endpoints are no losses", async () => {
  const subject = await newSubject(app, 404, ONE_ATTEMPT);
  await subject.replay(await subject.post("test", {}, WAIT));
  await erase(await subject.attempt());
  const real = await subject.attempt();
  await subject.drained();
  expect(await subject.deliveries("status=failed")).toHaveLength(4);
  expect(await lost(subject)).toEqual(idsOf(real.deliveries));
  await app.api.ok("DELETE", subject.path);
  expect(await lost(subject)).toEqual([]);
});

test("what a full backlog turned away is lost, and once it is erased nothing advises a replay", async () => {
  const subject = await newSubject(app, 404, { ...HOURLY, max_pending: 1 });
  await subject.attempt();
  const event = await subject.publish();
  await deliveryOnce(app, event, { diagnosis: expect.stringContaining("Replay"), payload_erased: false });
  expect(await lost(subject)).toEqual(idsOf(event.deliveries));
  await erase(event);
  const diagnosis = expect.stringMatching(/\(max_pending\)\.$/);
  await deliveryOnce(app, event, { diagnosis, payload_erased: true });
  expect(await attemptsOf(app, event)).toMatchObject([{ diagnosis }]);
});
