import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { readFile } from "node:fs/promises";
import { afterAll, afterEach, expect, onTestFinished, test } from "vitest";
import { createApiClient, type Answer } from "@/e2e/support/api-client";
import { createTestDatabase } from "@/e2e/support/database";
import { ADMIN_KEY, testEnvironment } from "@/e2e/support/installation";
import { freePort, READY, spawnChasqui } from "@/e2e/support/processes";
import { startReceiver } from "@/e2e/support/receiver";
import {
  BATCH,
  ENDPOINTS,
  EVENTS,
  eventText,
  invalid,
  newTenant,
  refusal,
  sampleEvent,
  times,
} from "@/e2e/support/scenario";
import { startUpload, upload } from "@/e2e/support/upload";
import { LIMITS } from "@/lib/contracts/common/limits";
import { withClient } from "@/lib/platform/database/with-client";

// One real web process, with a small heap, lives through all of these.

const MIB = 1024 * 1024;
const HEAP_MIB = 256;
const PEAK_MEMORY_MIB = 1024;
const OVERLOADED = [503, "overloaded"];

const database = await createTestDatabase();
const receiver = await startReceiver();
const port = await freePort();
const web = spawnChasqui(["web", "--no-build"], {
  // The wait for a connection follows this. On a busy machine, the usual 5 s could end before a flood fills its budget.
  ...testEnvironment(`${database.url}&connect_timeout=60`),
  PORT: String(port),
  NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}`,
});
afterAll(async () => {
  await Promise.all([web.stop(), receiver.close()]);
  await database.drop();
});
await web.waitForOutput(READY.web);
const url = `http://127.0.0.1:${port}`;
const api = createApiClient(url, ADMIN_KEY);

// After each test, so that one run alone is held to this too.
afterEach(async () => {
  expect(web.output()).not.toContain('"level":"error"');
  if (process.platform !== "linux") return;
  const peakKib = /VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${web.pid}/status`, "utf8"))?.[1];
  expect(Number(peakKib) / 1024, "peak memory in MiB").toBeLessThan(PEAK_MEMORY_MIB);
});

const textOfSize = (bytes: number) => `["${"x".repeat(bytes - 4)}"]`;
const bigEvent = (tenant: string) => Buffer.from(eventText(tenant, textOfSize(10 * MIB)));
const emptyObjects = (bytes: number) => `[${"{},".repeat(bytes / 3 - 2)}{}]`;
const batchOf = (events: string[]) => `{"events":[${events.join()}]}`;
const statusesOf = (answers: Answer[]) => answers.map(({ status }) => status);

async function storedEvents(tenant: string) {
  const count = "select count(*)::int from chasqui.event where tenant_id = $1";
  return (await withClient(database.url, (client) => client.query(count, [tenant]))).rows[0].count;
}

/** Every query that needs the table waits until `work` is done. */
function whileLocked<Result>(table: string, work: () => Promise<Result>) {
  return withClient(database.url, (client) => client.query(`begin; lock table chasqui.${table}`).then(work));
}

function firstRefusal(answers: Promise<Answer>[]) {
  return Promise.any(answers.map(async (answer) => ((await answer).status >= 400 ? answer : Promise.reject())));
}

function expectOnlyOverloaded(answers: Answer[], success: number) {
  for (const answer of answers.filter(({ status }) => status !== success)) {
    expect(refusal(answer)).toEqual(OVERLOADED);
    expect(answer.headers.get("retry-after")).toBe("1");
  }
}

test.for<[string, string, () => string, (string | number)[]]>([
  ["a payload", EVENTS, () => eventText("a", textOfSize(10 * MIB + 1)), [413, "payload_too_large"]],
  ["a payload of empty objects", EVENTS, () => eventText("a", emptyObjects(29 * MIB)), [413, "payload_too_large"]],
  ["a request", EVENTS, () => " ".repeat(30 * MIB + 1), [413, "request_too_large"]],
  ["an ordinary request", ENDPOINTS, () => " ".repeat(MIB + 1), [413, "request_too_large"]],
  ["a batch", BATCH, () => batchOf(times(1001, () => eventText("a", "{}"))), invalid("events")],
  ["a batch of millions", BATCH, () => `{"events":${emptyObjects(29 * MIB)}}`, invalid("")],
  ["nesting", EVENTS, () => eventText("a", "[".repeat(29 * MIB)), invalid("payload")],
  [
    "a type of escapes",
    EVENTS,
    () => JSON.stringify(sampleEvent("a", { type: "\n".repeat(14 * MIB) })),
    invalid("type"),
  ],
  [
    "a field's name",
    EVENTS,
    () => JSON.stringify(sampleEvent("a", { ["a".repeat(29 * MIB)]: 1 })),
    invalid("a".repeat(500)),
  ],
  ["space with no JSON", EVENTS, () => " ".repeat(30 * MIB), [400, "invalid_json"]],
  [
    "a URL",
    ENDPOINTS,
    () => JSON.stringify({ tenant_id: "a", url: `${receiver.url}/`.padEnd(MIB - 99, "a") }),
    invalid("url"),
  ],
])("%s past the limit is refused", async ([, path, body, expected]) => {
  const bytes = Buffer.from(body());
  expect(refusal(await upload(url + path, bytes))).toEqual(expected);
});

test("the refusal of a request with a fault in every field lists only so many", async () => {
  const { status, body } = await api.send("POST", EVENTS, Object.fromEntries(times(90_000, (n) => [`field${n}`, n])));
  expect([status, body.errors.length]).toEqual([422, 1000]);
});

test("a chunked request past the limit is refused before it ends", async () => {
  const { request, answer } = startUpload(url + EVENTS);
  request.write(Buffer.alloc(30 * MIB + 1, " "));
  expect(refusal(await answer)).toEqual([413, "request_too_large"]);
});

test("a tenant's endpoint past the limit is refused", async () => {
  const create = () => api.send("POST", ENDPOINTS, { tenant_id: "full", url: receiver.url });
  for (let made = 0; made < LIMITS.endpointsPerTenant; made += 1) expect((await create()).status).toBe(201);
  expect(refusal(await create())).toEqual(invalid("tenant_id"));
});

test("the largest request is taken, whatever its payloads hold", async () => {
  const batch = batchOf(times(3, () => eventText("largest", emptyObjects(10 * MIB - 100))));
  expect((await upload(url + BATCH, Buffer.from(batch.padEnd(30 * MIB)))).status).toBe(202);
});

test("a body that comes a byte at a time is stored whole", async () => {
  const payload = JSON.stringify(times(2000, (n) => n));
  const { request, answer } = startUpload(url + EVENTS);
  for (const character of eventText("a", payload)) request.write(character);
  request.end();
  expect((await api.send("GET", `${EVENTS}/${(await answer).body.id}/payload`)).text).toBe(payload);
});

test("thousands of small publishes and four of 10 MiB, all at once, are all taken", async () => {
  const tenant = newTenant();
  const [small, big] = [Buffer.from(eventText(tenant, textOfSize(1024))), bigEvent(tenant)];
  const uploads = [...times(4, () => big), ...times(3000, () => small)].map((body) => ({
    body,
    ...startUpload(url + EVENTS, body.length),
  }));
  await Promise.all(
    uploads.map(({ request, body }) => new Promise((sent) => request.write(body.subarray(0, 1), sent))),
  );
  for (const { request, body } of uploads) request.end(body.subarray(1));
  expect(new Set(statusesOf(await Promise.all(uploads.map(({ answer }) => answer))))).toEqual(new Set([202]));
  expect(await storedEvents(tenant)).toBe(3004);
});

test("a flood of big publishes on a stalled database gets 503s, stores only what it accepted, and leaves room for small ones", async () => {
  const tenant = newTenant();
  const body = bigEvent(tenant);
  const { flood, small } = await whileLocked("event", async () => {
    const flood = times(40, () => upload(url + EVENTS, body));
    let answered = 0;
    for (const answer of flood) void answer.then(() => (answered += 1));
    await expect.poll(() => answered).toBeGreaterThanOrEqual(34);
    expect(refusal(await startUpload(url + EVENTS, 30 * MIB).answer)).toEqual(OVERLOADED);
    const small = api.send("POST", EVENTS, sampleEvent(tenant));
    expect((await api.send("GET", "/healthz")).status).toBe(200);
    expect((await api.send("GET", "/readyz")).status).toBe(200);
    return { flood, small };
  });
  expect((await small).status).toBe(202);
  const answers = await Promise.all(flood);
  expectOnlyOverloaded(answers, 202);
  expect(await storedEvents(tenant)).toBe(answers.filter(({ status }) => status === 202).length + 1);
});

test("so does a flood of batches of tiny events", async () => {
  const tenant = newTenant();
  const body = Buffer.from(batchOf(times(1000, () => eventText(tenant, "{}"))));
  const flood = await whileLocked("event", async () => {
    const answers = times(75, () => upload(url + BATCH, body));
    await firstRefusal(answers);
    return answers;
  });
  const answers = await Promise.all(flood);
  expectOnlyOverloaded(answers, 202);
  expect(await storedEvents(tenant)).toBe(answers.filter(({ status }) => status === 202).length * 1000);
});

test("clients that only announce big bodies keep nobody out", async () => {
  const idle = times(50, () => startUpload(url + EVENTS, 30 * MIB));
  await Promise.all(idle.map(({ request }) => new Promise((sent) => request.write("{", sent))));
  expect((await upload(url + EVENTS, bigEvent("a"))).status).toBe(202);
});

test("clients that stall near the end of big bodies lose their room to one that needs it", async () => {
  const stalled = times(2, () => startUpload(url + EVENTS, 30 * MIB));
  const most = Buffer.alloc(30 * MIB - 1, " ");
  await Promise.all(stalled.map(({ request }) => new Promise((sent) => request.write(most, sent))));
  expect((await api.send("POST", EVENTS, sampleEvent("a"))).status).toBe(202);
  const body = Buffer.from(eventText("a", "{}").padEnd(30 * MIB));
  await expect.poll(async () => (await upload(url + EVENTS, body)).status, { interval: 500 }).toBe(202);
  expect(refusal(await firstRefusal(stalled.map(({ answer }) => answer)))).toEqual(OVERLOADED);
});

test("too many other requests get 503s, while publishes are still let in and /healthz answers", async () => {
  const waiting = await whileLocked("audit_entry", async () => {
    const answers = times(LIMITS.ordinaryRequestsInProgress + 50, () => api.send("GET", "/v1/audit-log?limit=1"));
    expect(refusal(await firstRefusal(answers))).toEqual(OVERLOADED);
    expect((await api.send("GET", "/healthz")).status).toBe(200);
    expect(refusal(await api.send("POST", EVENTS, "{"))).toEqual([400, "invalid_json"]);
    return answers;
  });
  expect(new Set(statusesOf(await Promise.all(waiting)))).toEqual(new Set([200, 503]));
});

test("big answers that nobody reads are bounded too, and give their room back when their clients go", async () => {
  const path = `${EVENTS}/${(await upload(url + EVENTS, bigEvent("a"))).body.id}/payload`;
  const unread: IncomingMessage[] = [];
  const hangUp = () => unread.forEach((response) => response.destroy());
  onTestFinished(hangUp);
  do {
    const [response] = await once(get(url + path, { headers: { authorization: `Bearer ${ADMIN_KEY}` } }), "response");
    unread.push(response);
  } while (unread.at(-1)?.statusCode === 200 && unread.length < 20);
  expect(unread.at(-1)?.statusCode).toBe(503);
  expect((await api.send("GET", `${EVENTS}?limit=1`)).status).toBe(200);
  hangUp();
  await expect.poll(async () => (await api.send("GET", path)).text.length).toBe(10 * MIB);
});
