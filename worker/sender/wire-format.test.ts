import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { headersOf, policyLike, SECRET } from "@/e2e/support/sample-request";
import { useReceiver, useSender } from "@/e2e/support/sender-harness";
import { parseEndpointUrl } from "@/lib/protocol/endpoint-url";

const PAYLOAD = String.raw`{"z":1, "10":2,"n":1152921506151679042,"f":1.0,"a":"\u0000","b":"\ud800","c":"ñ🙂"}`;
const ENVELOPE = `{"id":"evt_1","event":"invoice.paid","created_at":"2026-01-15T11:59:58.500Z","data":${PAYLOAD}}`;
const T = "1768478400";

const hex = (text: string) => createHmac("sha256", SECRET).update(text).digest("hex");
const standardSignature = createHmac("sha256", "a sample key of thirty-two bytes").update(`evt_1.${T}.${PAYLOAD}`);
const standardHeaders = {
  "webhook-id": "evt_1",
  "webhook-event-type": "invoice.paid",
  "webhook-timestamp": T,
  "webhook-signature": `v1,${standardSignature.digest("base64")}`,
};

test.each([
  ["standard", PAYLOAD, { ...standardHeaders, "webhook-attempt": "3" }],
  ["cobrix", ENVELOPE, { "X-Cobrix-Timestamp": T, "X-Cobrix-Signature": `t=${T},v1=${hex(`${T}.${ENVELOPE}`)}` }],
  [
    "cobrix-documents",
    PAYLOAD,
    { "X-Cobrix-Event-Id": "evt_1", "X-Cobrix-Event-Type": "invoice.paid", "X-Cobrix-Signature": hex(PAYLOAD) },
  ],
  ["cufy", PAYLOAD, standardHeaders],
  [
    "pruff",
    PAYLOAD,
    {
      "X-Webhook-Id": "invoice.paid",
      "X-Webhook-Signature": `t=${T},v1=${hex(`${T}.${PAYLOAD}`)}`,
      "X-Webhook-Attempt": "3",
      "Idempotency-Key": "evt_1-ep_1",
    },
  ],
])("the exact request of %s", async (name, body, headers) => {
  const receiver = await useReceiver();
  await useSender().send(receiver.url, { policy: policyLike(name) }, { payload: PAYLOAD, attemptNumber: 3 });
  expect(receiver.requests).toMatchObject([{ method: "POST", body: Buffer.from(body) }]);
  expect(headersOf(receiver.requests[0]!.rawHeaders)).toEqual({
    host: new URL(receiver.url).host,
    connection: "keep-alive",
    "content-type": "application/json",
    "content-length": String(Buffer.byteLength(body)),
    "user-agent": "Chasqui",
    accept: "*/*",
    ...headers,
  });
});

test("the Standard Webhooks library verifies what arrives", async () => {
  const receiver = await useReceiver();
  await useSender().send(receiver.url, {}, { payload: PAYLOAD, now: Date.now() });
  const { body, rawHeaders } = receiver.requests[0]!;
  expect(new Webhook(SECRET).verify(body, headersOf(rawHeaders))).toEqual(JSON.parse(PAYLOAD));
});

test("the URL's path and query are kept, and its credentials become Basic authentication", async () => {
  const receiver = await useReceiver();
  const { url, credentials } = parseEndpointUrl(` HTTP://user:p%40ss@${new URL(receiver.url).host}/AbC?x=1 `)!;
  await useSender().send(url, { credentials });
  expect(receiver.requests).toMatchObject([{ path: "/AbC?x=1", headers: { authorization: "Basic dXNlcjpwQHNz" } }]);
});

test("a header value that would split the request is never sent", async () => {
  const receiver = await useReceiver();
  const outcome = await useSender().send(receiver.url, { headers: { "X-Note": "a\r\nX-Evil: b" } });
  expect(outcome).toMatchObject({ error: "connection", cause: "invalid_request" });
  expect(receiver.connections()).toBe(0);
});
