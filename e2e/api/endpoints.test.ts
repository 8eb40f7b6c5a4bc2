import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import {
  ENDPOINTS,
  EVENTS,
  invalid,
  newTenant,
  NOT_FOUND,
  query,
  refusal,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";

const app = await useInstallation();
const guarded = await useInstallation({ env: { CHASQUI_ALLOW_NETWORKS: "" }, worker: false });
const { url } = await app.receiver();
const create = (fields: object, on = app) => on.api.send("POST", ENDPOINTS, { tenant_id: newTenant(), url, ...fields });

test("a new endpoint is active on the standard policy, and shows its secret only once", async () => {
  const { status, body } = await create({});
  const { secret, ...endpoint } = body;
  expect(status).toBe(201);
  expect(secret).toMatch(/^whsec_[A-Za-z0-9+/]{43}=$/);
  expect(endpoint).toMatchObject({
    id: expect.stringMatching(/^ep_/),
    active: true,
    active_since: endpoint.created_at,
    policy: "standard",
    event_types: [],
    channels: [],
    max_concurrency: 64,
    rate_limit_per_second: null,
  });
  expect(await app.api.ok("GET", `${ENDPOINTS}/${endpoint.id}`)).toEqual(endpoint);
  expect(await app.api.all(`${ENDPOINTS}?tenant_id=${endpoint.tenant_id}`)).toEqual([endpoint]);
});

test("every field is kept", async () => {
  const fields = {
    description: "<b>Facturación</b>",
    event_types: ["invoice.*"],
    channels: ["eu"],
    policy: "cufy",
    active: false,
    idempotency_header: "X-Once",
    max_concurrency: 3,
    rate_limit_per_second: 0.5,
  };
  const { id } = await app.endpoint(url, fields);
  expect(await app.api.ok("GET", `${ENDPOINTS}/${id}`)).toMatchObject({ ...fields, active_since: null });
});

test.each([
  '{"b":[1,null,{"c":true}],"a":0.1}',
  '{"$type":"DateTime","value":"x"}',
  '{"a":{"$type":"BigInt","value":"1"}}',
  '{"toJSON":1,"constructor":{"name":"x"}}',
  '{"set":1}',
])("the metadata %s comes back as given", async (metadata) => {
  const { id } = await app.endpoint(url, { metadata: JSON.parse(metadata) });
  expect((await app.api.send("GET", `${ENDPOINTS}/${id}`)).text).toContain(`"metadata":${metadata}`);
});

test("a secret that the caller brings signs the deliveries", async () => {
  const receiver = await app.receiver();
  const secret = `whsec_${Buffer.from("a key that the receiver has").toString("base64")}`;
  await app.publish((await app.endpoint(receiver.url, { secret })).tenant_id, {}, WAIT);
  const { body, headers } = receiver.requests[0]!;
  expect(new Webhook(secret).verify(body, headers as Record<string, string>)).toEqual({ total: 10 });
});

test("a URL is trimmed, and keeps its path's case and its query", async () => {
  const receiver = await app.receiver();
  const endpoint = await app.endpoint(` ${receiver.url.toUpperCase()}/AbC?x=1 `);
  await app.publish(endpoint.tenant_id, {}, WAIT);
  expect(endpoint.url).toBe(`${receiver.url}/AbC?x=1`);
  expect(receiver.requests).toMatchObject([{ path: "/AbC?x=1" }]);
});

test.each<[object, string]>([
  [{ url: "example.com/hook" }, "url"],
  [{ url: "ftp://example.com/" }, "url"],
  [{ url: "" }, "url"],
  [{ policy: "missing" }, "policy"],
  [{ policy: "constructor" }, "policy"],
  [{ secret: "not base64!" }, "secret"],
  [{ event_types: ["*paid"] }, "event_types[0]"],
  [{ max_concurrency: 0 }, "max_concurrency"],
  [{ headers: { "Webhook-Signature": "a" } }, 'headers["Webhook-Signature"]'],
  [{ headers: { "Content-Length": "1" } }, 'headers["Content-Length"]'],
  [{ headers: { HOST: "a" } }, "headers.HOST"],
  [{ headers: { "x-cobrix-signature": "a" }, policy: "cobrix" }, 'headers["x-cobrix-signature"]'],
  [{ headers: { token: "a\r\nInjected: 1" } }, "headers.token"],
  [{ headers: { "a b": "1" } }, 'headers["a b"]'],
  [{ headers: { token: "1", Token: "2" } }, "headers.Token"],
  [{ headers: { once: "1" }, idempotency_header: "Once" }, "headers.once"],
  [{ idempotency_header: "webhook-id" }, "idempotency_header"],
  [{ headers: JSON.parse('{"__proto__":"a"}') }, "headers"],
  [{ metadata: JSON.parse('{"__proto__":"a"}') }, "metadata"],
  [{ metadata: { a: JSON.parse('{"__proto__":{"b":1}}') } }, "metadata"],
])("%j is refused, and nothing is half stored", async (fields, field) => {
  const tenant_id = newTenant();
  expect(refusal(await create({ tenant_id, ...fields }))).toEqual(invalid(field));
  expect(refusal(await app.api.send("GET", `/v1/tenants/${tenant_id}`))).toEqual(NOT_FOUND);
});

describe("with the address guard on", () => {
  test.each(["127.0.0.1", "[::ffff:127.0.0.1]", "2130706433", "0177.0.0.1", "0x7f.1", "localhost."])(
    "%s is refused on saving, with the setting named",
    async (host) => {
      const listener = await guarded.receiver();
      const answer = await create({ url: `https://${host}:${new URL(listener.url).port}/` }, guarded);
      expect(refusal(answer)).toEqual(invalid("url"));
      expect(answer.body.detail).toContain("CHASQUI_ALLOW_NETWORKS");
      expect(listener.connections()).toBe(0);
    },
  );

  test("plain http is refused, with the setting named", async () => {
    const answer = await create({ url: "http://example.com/" }, guarded);
    expect(refusal(answer)).toEqual(invalid("url"));
    expect(answer.body.detail).toContain("CHASQUI_ALLOW_HTTP");
  });
});

test("credentials, header values and secrets reach the receiver and nowhere else", async () => {
  const receiver = await app.receiver(({ headers }, response) => response.writeHead(500).end(JSON.stringify(headers)));
  const fields = { tenant_id: newTenant(), url: receiver.url.replace("//", "//user:p%40ss-word@") };
  const body = { ...fields, headers: { "X-Token": "header-value-123" } };
  const { secret, ...endpoint } = await app.api.ok("POST", ENDPOINTS, body, { "idempotency-key": "a" });
  const { key } = await app.api.ok("POST", "/v1/api-keys", { name: "A", scope: "read" }, { "idempotency-key": "a" });
  const event = await app.publish(endpoint.tenant_id, {}, WAIT);
  const basic = Buffer.from("user:p@ss-word").toString("base64");
  expect(receiver.requests[0]?.headers).toMatchObject({
    authorization: `Basic ${basic}`,
    "x-token": "header-value-123",
  });
  expect(endpoint.url).toBe(`${receiver.url.replace("//", "//***:***@")}/`);

  const paths = [
    ENDPOINTS,
    "/v1/deliveries",
    "/v1/api-keys",
    `${EVENTS}/${event.id}`,
    `${EVENTS}/${event.id}/attempts`,
  ];
  const answers = await Promise.all(paths.map((path) => app.api.ok("GET", path)));
  const refused = await create({ ...fields, secret, headers: { Authorization: "header-value-123" } });
  const tables = await query(app, "select schema_to_xml('chasqui', true, false, '')::text");
  const everything = JSON.stringify([endpoint, answers, refused.text, tables, app.logs]);
  expect(refusal(refused)).toEqual(invalid("headers.Authorization"));
  expect(JSON.stringify(tables)).toContain(endpoint.id);
  for (const hidden of ["ss-word", basic, "header-value-123", secret.slice(6), key]) {
    expect(everything.includes(hidden), hidden).toBe(false);
  }
});
