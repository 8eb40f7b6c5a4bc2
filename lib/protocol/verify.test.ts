import { expect, test } from "vitest";
import { headersOf, policyLike, sampleRequest, sampleTarget, SECRET } from "@/e2e/support/sample-request";
import { BUILT_IN_POLICIES } from "@/lib/contracts/policies/built-in-policies";
import { generateSecret } from "./secrets";
import { verifyWebhook } from "./verify";

function received(policy: string, values = [SECRET]) {
  const secrets = values.map((value) => ({ id: value, value, signsFrom: 0, expiresAt: null }));
  const { headers, body } = sampleRequest(sampleTarget({ policy: policyLike(policy), secrets }));
  const lowerCased = headers.map((text, position) => (position % 2 === 0 ? text.toLowerCase() : text));
  return { headers: headersOf(lowerCased), body, secret: SECRET };
}

test.each(Object.keys(BUILT_IN_POLICIES))("recognises and verifies %s", (policy) => {
  const webhook = received(policy);
  expect(verifyWebhook(webhook)).toEqual({ policy, valid: true });
  expect(verifyWebhook({ ...webhook, body: Buffer.from("{}") })).toEqual({ policy, valid: false });
  expect(verifyWebhook({ ...webhook, secret: generateSecret() })).toEqual({ policy, valid: false });
  expect(verifyWebhook({ ...webhook, secret: "not base64" })).toEqual({ policy, valid: false });
});

test.each(["standard", "cobrix"])("finds the older signature of %s during a rotation", (policy) => {
  expect(verifyWebhook(received(policy, [generateSecret(), SECRET]))).toEqual({ policy, valid: true });
});

test("an unsigned request belongs to no policy", () => {
  expect(verifyWebhook({ headers: { host: "localhost" }, body: Buffer.from("{}"), secret: SECRET })).toBeNull();
});
