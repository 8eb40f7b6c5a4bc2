import { expect, test } from "vitest";
import { newSubject, ONE_ATTEMPT, type Subject } from "@/e2e/lifecycle/steps";
import type { Json } from "@/e2e/support/api-client";
import { idsOf, invalid, newKey, NOT_FOUND, refusal, times, useInstallation, WAIT } from "@/e2e/support/scenario";

const app = await useInstallation();
const DELIVERIES = "/v1/deliveries";

/** Page by page, so that the merge of several values has to keep its place. */
const listed = async (filters: string, api = app.api) => idsOf(await api.all(`${DELIVERIES}?limit=2&${filters}`));
const newestFirst = (...deliveries: Json[]) => idsOf(deliveries).sort().reverse();
const sendTo = async (subject: Subject, fields?: object) => (await subject.attempt(fields)).deliveries[0];

test("each filter takes several values, and a class of statuses", async () => {
  const answering = (status: number) => newSubject(app, status, ONE_ATTEMPT);
  const subjects = await Promise.all([200, 204, 404, 500, 502].map(answering));
  const reset = await newSubject(app, (_, response) => response.destroy(), ONE_ATTEMPT);
  const sent: Json[] = [];
  for (const [place, subject] of [...subjects, reset].entries())
    sent.push(await sendTo(subject, { type: `kind.n${place}` }));
  const [ok, empty, missing, broken, gateway, cut] = sent;
  const pinged = (await subjects[0]!.post("test", {}, WAIT)).deliveries[0];
  await reset.post("deactivate", { reason: "Closed" });
  const skipped = await sendTo(reset);

  const expected: Record<string, Json[]> = {
    "response_status=5xx": [broken, gateway],
    "response_status=2XX": [ok, empty, pinged],
    "response_status=3xx": [],
    "response_status=5xx,500,404,204": [empty, missing, broken, gateway],
    "response_status=4xx,204&q=total": [empty, missing],
    "error=connection": [cut],
    "error=connection&error=http_status": [missing, broken, gateway, cut],
    "reason=endpoint_inactive": [skipped],
    "reason=exhausted,endpoint_inactive&type=kind.n2,invoice.paid": [missing, skipped],
    "trigger=test,replay": [pinged],
    "trigger=automatic&status=delivered": [ok, empty],
    "status=skipped,delivered,queued,held,skipped": [ok, empty, pinged, skipped],
    [`endpoint_id=${ok.endpoint_id},${cut.endpoint_id}`]: [ok, pinged, cut, skipped],
    [`endpoint_id=${times(100, (n) => `ep_${n}`)},${broken.endpoint_id}`]: [broken],
    [`ids=${ok.id},${broken.id}&response_status=5xx`]: [broken],
  };
  for (const [filters, deliveries] of Object.entries(expected)) {
    expect.soft(await listed(filters), filters).toEqual(newestFirst(...deliveries));
  }
  const csv = await app.api.send("GET", `${DELIVERIES}?format=csv&response_status=4xx&response_status=502`);
  expect(csv.text.match(/^dlv_\w+/gm)).toEqual(newestFirst(missing, gateway));
});

test("several tenants are named one by one, and a tenant sees no other", async () => {
  const { url } = await app.receiver();
  const sent: Json[] = [];
  for (const tenant_id of ["north", "south", "north,south"]) {
    await app.endpoint(url, { tenant_id });
    sent.push((await app.publish(tenant_id)).deliveries[0]);
  }
  const [north, south, both] = sent;
  expect(await listed("tenant_id=north,south")).toEqual([both.id]);
  expect(await listed("tenant_id=north&tenant_id=south")).toEqual([south.id, north.id]);
  expect(refusal(await app.api.send("GET", `${DELIVERIES}?tenant_id=south,north`))).toEqual(invalid("tenant_id"));

  const reader = await newKey(app, "read", "north");
  expect(await listed("trigger=automatic,test", reader)).toEqual([north.id]);
  for (const filters of ["tenant_id=north&tenant_id=south", `endpoint_id=${north.endpoint_id},${south.endpoint_id}`]) {
    expect(refusal(await reader.send("GET", `${DELIVERIES}?${filters}`))).toEqual(NOT_FOUND);
  }
});

test("every failure of an event is unresolved until one delivery arrives, and the last is lost", async () => {
  const subject = await newSubject(app, 500, ONE_ATTEMPT);
  const own = (filters: string) => listed(`endpoint_id=${subject.endpoint.id}&${filters}`);
  const replay = async (event: Json) => {
    const { body } = await subject.replay(event);
    await subject.drained();
    return body;
  };
  const event = await subject.attempt();
  const again = await replay(event);
  expect(await own("unresolved=true")).toEqual([again.id, event.deliveries[0].id]);
  expect(await own("lost=true")).toEqual([again.id]);
  expect(await own("unresolved=false")).toEqual([]);

  subject.receiver.respondWith(200);
  await replay(event);
  expect(await own("unresolved=true")).toEqual([]);
  expect(await own("unresolved=false")).toHaveLength(3);
});
