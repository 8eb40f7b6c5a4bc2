import { expect, test } from "vitest";
import { attemptsOf, deliveryOnce, useInstallation } from "@/e2e/support/scenario";
import { useRawServer } from "@/e2e/support/sender-harness";

const app = await useInstallation();

async function publishTo(answer: string, policyFields: object = {}) {
  const server = await useRawServer((socket) => socket.end(answer));
  const endpoint = await app.endpoint(server.url, { policy: await app.policy(policyFields) });
  return app.publish(endpoint.tenant_id);
}

test("a 200 with broken headers is delivered once, and its log is stored", async () => {
  const event = await publishTo("HTTP/1.1 200 OK\r\nSet-Cookie: x=ab\x01cd\r\nX-A: a\0\r\n b\r\n\r\nok");
  await deliveryOnce(app, event, { status: "delivered", attempts: 1 });
  expect(await attemptsOf(app, event)).toMatchObject([
    { response_headers: { "set-cookie": "[masked]", "x-a": "a b" }, response_body: "ok" },
  ]);
});

test("the diagnosis of a 302 names the policy under which it is delivered", async () => {
  const answer = "HTTP/1.1 302 Found\r\nLocation: /result\r\n\r\n";
  const diagnosis = expect.stringContaining("redirects: accept");
  await deliveryOnce(app, await publishTo(answer), { status: "retrying", diagnosis });
  const accepted = await publishTo(answer, { redirects: "accept" });
  await deliveryOnce(app, accepted, {
    status: "delivered",
    last_response_status: 302,
    last_error: null,
    diagnosis: null,
  });
});

test.each([
  ["403 Forbidden\r\ncf-mitigated: challenge", "Cloudflare"],
  ["202 Accepted\r\nx-amzn-waf-action: challenge", "AWS WAF"],
])("a delivery and its attempt name the firewall that answered %j", async (head, firewall) => {
  const event = await publishTo(`HTTP/1.1 ${head}\r\n\r\n`);
  const diagnosis = expect.stringContaining(`A firewall (${firewall})`);
  await deliveryOnce(app, event, { status: "retrying", diagnosis });
  expect((await attemptsOf(app, event))[0]).toMatchObject({ status: "failed", diagnosis });
});
