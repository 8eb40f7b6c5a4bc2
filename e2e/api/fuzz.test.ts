import { connect } from "node:net";
import fc from "fast-check";
import { expect, test } from "vitest";
import { furnishTenant } from "@/e2e/support/furnished-tenant";
import { ADMIN_KEY } from "@/e2e/support/installation";
import { queryNamesOf } from "@/e2e/support/openapi";
import { samplesFor, type Sample } from "@/e2e/support/route-samples";
import { BATCH, ENDPOINTS, EVENTS, newTenant, sampleEvent, useInstallation } from "@/e2e/support/scenario";

// For a longer search: FUZZ_RUNS=20000 FUZZ_SEED=7 npx vitest run e2e/api/fuzz.test.ts
const RUNS = { numRuns: Number(process.env.FUZZ_RUNS ?? 250), seed: Number(process.env.FUZZ_SEED ?? 1) };
const TIME_LIMIT = { timeout: 120_000 + RUNS.numRuns * 100 };

const app = await useInstallation();
const own = await furnishTenant(app);
// Endpoints are only saved: with no worker, nothing is ever sent to a URL that is made up here.
await app.stopWorkers();
const document = await app.api.ok("GET", "/v1/openapi.json");
const samples = samplesFor(own).filter(({ route }) => !route.startsWith("DELETE"));
const reads = samples.filter(({ route }) => route.startsWith("GET") && queryNamesOf(document, route).length > 0);

const joined = (piece: fc.Arbitrary<string>, maxLength = 6) => fc.string({ unit: piece, maxLength });
const anyText = fc.string({ unit: "binary", maxLength: 8 });
const anyBytes = fc.uint8Array({ maxLength: 4 }).map((bytes) => Buffer.from(bytes));
/** In text that goes on the wire, each character stands for one byte. */
const wireBytes = anyBytes.map((bytes) => bytes.toString("latin1"));

const edgeValue = fc.constantFrom(
  ...["", " ", "0", "-1", "1.5", "1e3", "0x10", "NaN", "2147483648", "9".repeat(30), "true", "null", "__proto__"],
  ...["\0", "%", "_", "\\", "'", '"', ",", "{a}", "*", "ñ🙂", "語".repeat(255), "a,a", "failed", "csv", "1h"],
  ...["0001-01-02T00:00:00Z", "2026-01-01T23:59:60Z", "9999-12-30T23:59:59.9999+23:59", "2026-01-01 00:00:00-00"],
  ...[own.tenant, own.endpoint, own.event, own.delivery, "evt_", `evt_${"z".repeat(26)}`],
);

function pathOf({ route, param = "", innerParam = "" }: Sample, written = encodeURIComponent(param)): string {
  return route
    .replace(/^\w+ /, "")
    .replace(/\{\w+\}/, () => written)
    .replace(/\{\w+_id\}/, innerParam);
}

/** Sends what no HTTP client would. Gives the status of the first final answer. */
function sendRaw(sample: Sample, target: string, headers: string[][] = []): Promise<number> {
  const body = Buffer.from(JSON.stringify(sample.body ?? {}));
  const usual = { host: new URL(app.url).host, authorization: `Bearer ${ADMIN_KEY}`, "content-length": body.length };
  // A cookie counts only without a key.
  const given = headers.map(([name]) => (name === "cookie" ? "authorization" : name));
  const kept = Object.entries(usual).filter(([name]) => name === "content-length" || !given.includes(name));
  const lines = [`${sample.route.split(" ")[0]} ${target} HTTP/1.1`, ...[...headers, ...kept].map((h) => h.join(": "))];
  return new Promise((resolve, reject) => {
    const socket = connect(Number(new URL(app.url).port), "127.0.0.1");
    let received = "";
    socket.on("error", reject).on("close", () => reject(new Error("The connection closed without an answer")));
    socket.setEncoding("latin1").on("data", (text: string) => {
      const status = /^HTTP\/1\.1 ([2-5]\d\d)/m.exec((received += text))?.[1];
      if (!status) return;
      resolve(Number(status));
      socket.resetAndDestroy();
    });
    socket.write(Buffer.concat([Buffer.from(`${lines.join("\r\n")}\r\n\r\n`, "latin1"), body]));
  });
}

/** Some inputs must be taken and some refused, or the search is not reaching the code that matters. */
async function expectNoServerError<Input>(input: fc.Arbitrary<Input>, send: (input: Input) => Promise<number>) {
  const classes = new Set<number>();
  await fc.assert(
    fc.asyncProperty(input, async (value) => {
      const status = await send(value);
      expect(status, app.logs.at(-1)).toBeLessThan(500);
      classes.add(status < 400 ? 2 : 4);
    }),
    RUNS,
  );
  expect(classes).toEqual(new Set([2, 4]));
}

const event = sampleEvent(own.tenant, {
  payload: { text: 'ñ🙂\n"', list: [1, -2.5e3, null, true, {}] },
  occurred_at: "2026-01-01T00:00:00.5+02:00",
  channels: ["a", "b"],
});

test.for([
  [EVENTS, event],
  [BATCH, { events: [{ ...event, idempotency_key: "a" }, event] }],
] as const)("mutated bytes in a body for %s", TIME_LIMIT, async ([path, body]) => {
  const token = fc.constantFrom(
    ...'{}[]",:\\ 09-',
    "\\u0000",
    "\\ud800",
    "1e999",
    "null",
    '"payload":',
    "\uFEFF",
    "🙂",
  );
  const insertion = fc.oneof(
    anyBytes,
    token.map((text) => Buffer.from(text)),
  );
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(3), insertion), { minLength: 1, maxLength: 3 });
  await expectNoServerError(edits, async (changes) => {
    let bytes = Buffer.from(JSON.stringify(body));
    for (const [position, removed, inserted] of changes) {
      const at = position % (bytes.length + 1);
      bytes = Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + removed)]);
    }
    return (await app.api.send("POST", path, bytes)).status;
  });
});

test("strange values in the fields of a batch", TIME_LIMIT, async () => {
  const field = fc.constantFrom(...Object.keys(event), "idempotency_key");
  const value = fc.oneof(edgeValue, anyText, fc.array(fc.oneof(edgeValue, anyText)), fc.jsonValue({ maxDepth: 2 }));
  const item = fc.tuple(field, value).map(([name, strange]) => ({ ...event, [name]: strange }));
  await expectNoServerError(
    fc.array(item, { minLength: 1, maxLength: 2 }),
    async (events) => (await app.api.send("POST", BATCH, { events })).status,
  );
});

const urlPiece = fc.oneof(
  fc.constantFrom(..."/.%?#&=;:*+@\\[]{}", "..", "%2F", "%25", "%00", "%ff", "%C3", "%ED%A0%80", "%u1234"),
  edgeValue.map(encodeURIComponent),
  wireBytes,
);

test("request paths", TIME_LIMIT, async () => {
  const request = fc.tuple(
    fc.constantFrom(...samples),
    fc.option(joined(urlPiece, 3), { nil: undefined }),
    joined(urlPiece, 1),
  );
  await expectNoServerError(request, ([sample, param, ending]) => sendRaw(sample, pathOf(sample, param) + ending));
});

test("query strings", TIME_LIMIT, async () => {
  const request = fc.constantFrom(...reads).chain((sample) => {
    const name = fc.constantFrom(...queryNamesOf(document, sample.route), "__proto__");
    const value = fc.oneof(edgeValue.map(encodeURIComponent), joined(urlPiece, 3));
    return fc.tuple(fc.constant(sample), fc.array(fc.tuple(name, value), { minLength: 1, maxLength: 3 }));
  });
  await expectNoServerError(request, ([sample, pairs]) =>
    sendRaw(sample, `${pathOf(sample)}?${pairs.map((pair) => pair.join("=")).join("&")}`),
  );
});

test("made-up cursors, for every list", TIME_LIMIT, async () => {
  const lists = reads.filter(({ route }) => queryNamesOf(document, route).includes("cursor"));
  const part = fc.oneof(edgeValue, fc.double(), fc.integer(), fc.jsonValue({ maxDepth: 1 }));
  const cursor = fc.tuple(fc.constantFrom(null, own.tenant), fc.oneof(part, fc.array(part, { maxLength: 3 })));
  await expectNoServerError(fc.tuple(fc.constantFrom(...lists), cursor), ([sample, decoded]) =>
    sendRaw(sample, `${pathOf(sample)}?cursor=${Buffer.from(JSON.stringify(decoded)).toString("base64url")}`),
  );
});

test("request headers", TIME_LIMIT, async () => {
  const name = fc.oneof(
    {
      weight: 9,
      arbitrary: fc.constantFrom(
        ...["authorization", "cookie", "origin", "host", "accept", "accept-language", "idempotency-key", "prefer"],
        ...[
          "content-type",
          "content-length",
          "content-encoding",
          "transfer-encoding",
          "expect",
          "connection",
          "upgrade",
        ],
        ...["set-cookie", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "__proto__", "constructor"],
      ),
    },
    wireBytes,
  );
  const piece = fc.oneof(
    fc.constantFrom(...' \t,;="%*/-:[', "Bearer ", "q=", "NaN", "1e9", "es", "text/csv", "wait=", "\xff", "\xc3\xb1"),
    fc.constantFrom("chasqui.session_token=", "chasqui.session_data=", `a.${"A".repeat(43)}=`, "%00", "%E0%A4%A"),
    fc.constantFrom(app.url, "http://", "null", "chunked", "100-continue", "upgrade", "a".repeat(6000)),
    wireBytes,
  );
  // A publish to a tenant with no endpoints has nothing to wait for.
  const sample = fc.oneof(
    fc.constantFrom(...samples.filter(({ route }) => /^GET|sign-out/.test(route))),
    fc.constant<Sample>({ route: `POST ${EVENTS}`, access: "publish", body: sampleEvent(newTenant()) }),
  );
  const headers = fc.array(fc.tuple(name, joined(piece, 4)), { minLength: 1, maxLength: 3 });
  await expectNoServerError(fc.tuple(sample, headers), ([call, pairs]) => sendRaw(call, pathOf(call), pairs));
});

test("a header with no name, which Node lets through, does not trouble the reading of a cookie", async () => {
  const me: Sample = { route: "GET /v1/me", access: "identify" };
  const headers = [
    ["", ""],
    ["cookie", "a=b"],
  ];
  expect(await sendRaw(me, pathOf(me), headers)).toBeOneOf([400, 401]);
});

/** What is taken must also be readable, and changeable. */
async function saveEndpoint(fields: object) {
  const { status, body } = await app.api.send("POST", ENDPOINTS, { tenant_id: newTenant(), url: own.url, ...fields });
  if (status === 201) await app.api.ok("PATCH", `${ENDPOINTS}/${body.id}`, { description: "Changed" });
  const changed = await app.api.send("PATCH", `${ENDPOINTS}/${own.endpoint}`, fields);
  return Math.max(status, changed.status);
}

test("endpoints' URLs", TIME_LIMIT, async () => {
  const junk = joined(fc.oneof(urlPiece, anyText, fc.constantFrom("\ud800", "。", "xn--", "0x", "::", " ")), 2);
  const mostly = (...usual: string[]) => fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...usual) }, junk);
  const url = fc.tuple(
    mostly("https://", "http://", " HTTP://"),
    fc.oneof(
      fc.constant(""),
      fc.tuple(junk, junk).map(([user, password]) => `${user}:${password}@`),
    ),
    mostly("127.0.0.1", "[::1]", "[::ffff:127.0.0.1]", "2130706433", "localhost.", "receiver.test", "ñ.test"),
    mostly("", ":0", ":8080", ":65536"),
    junk.map((path) => `/${path}`),
  );
  await expectNoServerError(url, (parts) => saveEndpoint({ url: parts.join("") }));
});

test("endpoints' custom headers", TIME_LIMIT, async () => {
  const name = fc.oneof(
    fc.stringMatching(/^[\w!#$%&'*+.^`|~-]{1,8}$/),
    fc.constantFrom(
      "Authorization",
      "authorization",
      "Host",
      "Webhook-Id",
      "__proto__",
      "constructor",
      "toJSON",
      "$type",
    ),
    edgeValue,
  );
  const value = fc.oneof(fc.string(), edgeValue, fc.constantFrom("a\r\nb: c", "***", null, 1, {}));
  const fields = fc.record(
    { headers: fc.array(fc.tuple(name, value), { maxLength: 3 }).map(Object.fromEntries), idempotency_header: name },
    { requiredKeys: ["headers"] },
  );
  await expectNoServerError(fields, saveEndpoint);
});
