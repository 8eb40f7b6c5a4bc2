import { gzipSync } from "node:zlib";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import {
  BATCH,
  ENDPOINTS,
  EVENTS,
  eventsOf,
  eventText,
  idsOf,
  invalid,
  newTenant,
  POLICIES,
  refusal,
  sampleEvent,
  times,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";

const app = await useInstallation();
const { url } = await app.receiver();

test.each([
  '{"z":1, "10":2,"n":1152921506151679042,"f":1.0}',
  String.raw`{"a":"\u0000","b":"\ud800","c":"ñ🙂"}`,
  '[\r\n\t1E+400 , -0,"\\/\\u00F1",\n{"a":1,"a":2,"payload":{}}\r\n]',
  '{"__proto__":{"x":1},"s":"$& $1 \u2028 \uFEFF \uFFFD }]\\"\\\\"}',
  "[]",
])("the payload %j keeps its bytes at the receiver and in the API", async (payload) => {
  const receiver = await app.receiver();
  const { tenant_id, secret } = await app.endpoint(receiver.url);
  const event = await app.api.ok("POST", EVENTS, eventText(tenant_id, ` ${payload}\n`));
  await app.api.ok("POST", BATCH, `{"events":[${eventText("other", '["ñ"]')},${eventText(tenant_id, payload)}]}`);

  for (const { body, headers } of await receiver.waitForRequests(2)) {
    expect(body).toEqual(Buffer.from(payload));
    expect(() => new Webhook(secret).verify(body, headers as Record<string, string>)).not.toThrow();
  }
  expect((await app.api.send("GET", `${EVENTS}/${event.id}/payload`)).text).toBe(payload);
  expect((await app.api.send("GET", `${EVENTS}/${event.id}`)).text).toContain(`"payload":${payload}`);
});

test("a request saved on Windows gives the same result as a clean one", async () => {
  const tenant = newTenant();
  const saved = `\uFEFF{\r\n  "tenant_id": "${tenant}",\r\n  "type": "invoice.paid",\r\n  "payload": {"total":10}\r\n}\r\n`;
  const key = { "idempotency-key": "same" };
  const event = await app.api.ok("POST", EVENTS, saved, { ...key, "content-type": "application/json; charset=UTF-8" });
  expect(await app.publish(tenant, {}, key)).toEqual(event);
});

test.each([
  ["Latin-1", Buffer.from(eventText("a", '["ñ"]'), "latin1")],
  ["UTF-16", Buffer.from(`\uFEFF${eventText("a", "{}")}`, "utf16le")],
  ["gzip", gzipSync(eventText("a", "{}"))],
])("a body in %s gets a 400 that asks for UTF-8", async (_name, bytes) => {
  const answer = await app.api.send("POST", EVENTS, bytes);
  expect(refusal(answer)).toEqual([400, "invalid_encoding"]);
  expect(answer.body.detail).toContain("UTF-8");
});

test.each([
  '{"a":1,}',
  "{'a':1}",
  '{"a":NaN}',
  "[01]",
  '["\n"]',
  '["\0"]',
  '["\\x"]',
  "[1] // note",
  "[1,\u00A02]",
  "[",
])("the payload %j is not JSON", async (payload) => {
  expect(refusal(await app.api.send("POST", EVENTS, eventText("a", payload)))).toEqual([400, "invalid_json"]);
});

test.each(['"{}"', "1", "null", "true"])("the payload %s is not an object or array", async (payload) => {
  expect(refusal(await app.api.send("POST", EVENTS, eventText("a", payload)))).toEqual(invalid("payload"));
});

describe.each([
  ["NUL", "a\0b", "a%00b"],
  ["a lone surrogate", "a\ud800b", "a%ED%A0%80b"],
])("%s", (_name, bad, encoded) => {
  const event = sampleEvent("a");
  const endpoint = { tenant_id: "a", url };
  const signature = { algorithm: "sha256", key: "text", content: "{body}", encoding: "hex", format: "{signature}" };
  const joining = { token: "a", name: "Ops", email: "ops@example.com", password: "long enough" };

  test.each<[string, string, object]>([
    ["tenant_id", EVENTS, { ...event, tenant_id: bad }],
    ["type", EVENTS, { ...event, type: bad }],
    ["channels[0]", EVENTS, { ...event, channels: [bad] }],
    ["occurred_at", EVENTS, { ...event, occurred_at: bad }],
    ["events[0].idempotency_key", BATCH, { events: [{ ...event, idempotency_key: bad }] }],
    ...["tenant_id", "description", "policy", "secret", "idempotency_header"].map((field): [string, string, object] => [
      field,
      ENDPOINTS,
      { ...endpoint, [field]: bad },
    ]),
    ["url", ENDPOINTS, { ...endpoint, url: `${url}/${bad}` }],
    ["event_types[0]", ENDPOINTS, { ...endpoint, event_types: [bad] }],
    ["channels[0]", ENDPOINTS, { ...endpoint, channels: [bad] }],
    ["headers.token", ENDPOINTS, { ...endpoint, headers: { token: bad } }],
    ["metadata", ENDPOINTS, { ...endpoint, metadata: { a: [{ b: bad }] } }],
    ["metadata", ENDPOINTS, { ...endpoint, metadata: { [bad]: 1 } }],
    ["name", "/v1/api-keys", { name: bad, scope: "read" }],
    ["tenant_id", "/v1/api-keys", { name: "a", scope: "read", tenant_id: bad }],
    ["name", POLICIES, { name: bad }],
    ["extends", POLICIES, { name: "a", extends: bad }],
    ["headers.id", POLICIES, { name: "a", headers: { id: bad } }],
    ["signature.content", POLICIES, { name: "a", signature: { ...signature, content: `{body}${bad}` } }],
    ...Object.keys(joining).map((field): [string, string, object] => [
      field,
      "/v1/operator-links/redeem",
      { ...joining, [field]: bad.repeat(4) },
    ]),
    ["email", "/api/auth/sign-in/email", { email: bad, password: "a" }],
    ["password", "/api/auth/sign-in/email", { email: "ops@example.com", password: bad }],
  ])("in %s at %s is a 422 naming it", async (field, path, body) => {
    expect(refusal(await app.api.send("POST", path, body))).toEqual(invalid(field));
  });

  test("in a tenant's name is a 422 naming it", async () => {
    expect(refusal(await app.api.send("PUT", "/v1/tenants/a", { name: bad }))).toEqual(invalid("name"));
  });

  test.each([
    [EVENTS, "tenant_id type since until cursor limit"],
    [`${EVENTS}/evt_1/attempts`, "delivery_id endpoint_id"],
    ["/v1/deliveries", "tenant_id endpoint_id event_id status type response_status since until cursor"],
    [ENDPOINTS, "tenant_id policy q cursor"],
    ["/v1/tenants", "q cursor"],
    ["/v1/api-keys", "tenant_id cursor"],
  ])("in a filter of %s is a 422 naming it", async (path, filters) => {
    for (const filter of filters.split(" ")) {
      expect(refusal(await app.api.send("GET", `${path}?${filter}=${encoded}`))).toEqual(invalid(filter));
    }
  });

  test.each([EVENTS, "/v1/deliveries", ENDPOINTS, "/v1/tenants", POLICIES])(
    "in an id under %s is refused",
    async (path) => {
      const named = invalid(path === POLICIES ? "name" : "id");
      const expected = bad.isWellFormed() ? named : [400, "unreadable_request"];
      expect(refusal(await app.api.send("GET", `${path}/${encoded}`))).toEqual(expected);
    },
  );

  test("harms none of the requests that arrive with it", async () => {
    const tenant = newTenant();
    const answers = await Promise.all(
      times(20, (n) => app.api.send("POST", EVENTS, sampleEvent(tenant, { channels: [n % 2 ? bad : "fine"] }))),
    );
    expect(answers.map((answer) => answer.status)).toEqual(times(20, (n) => (n % 2 ? 422 : 202)));
    expect(await eventsOf(app, tenant)).toHaveLength(10);
  });
});

test.each(["a/b", "a b+c", "100%", "%41", "a?b#c", "a;b:c*", "o'brien\\", '{a,"b"}', "NULL", "__proto__", "señal🙂"])(
  "the tenant id %s is the same in a body, a path and a filter",
  async (tenant_id) => {
    await app.endpoint(url, { tenant_id });
    const event = await app.publish(tenant_id, {}, { ...WAIT, "idempotency-key": "a" });
    expect(event).toMatchObject({ tenant_id, deliveries: [{ status: "delivered" }] });
    expect((await app.api.ok("GET", `/v1/tenants/${encodeURIComponent(tenant_id)}`)).id).toBe(tenant_id);
    expect(idsOf(await eventsOf(app, encodeURIComponent(tenant_id)))).toEqual([event.id]);
  },
);
