import { expect, test } from "vitest";
import { policyLike } from "@/e2e/support/sample-request";
import { canSignWith, generateSecret } from "./secrets";

const hexKeyed = policyLike("standard", {
  signature: { algorithm: "sha256", key: "hex", content: "{body}", encoding: "hex", format: "{signature}" },
});

test("a secret is 32 random bytes that its policy can decode", () => {
  expect(generateSecret()).toMatch(/^whsec_[A-Za-z0-9+/]{43}=$/);
  expect(generateSecret()).not.toBe(generateSecret());
  expect(canSignWith(hexKeyed, generateSecret(hexKeyed))).toBe(true);
});

test.each([
  ["whsec_c2VjcmV0IQ==", true, false],
  ["c2VjcmV0IQ==", true, false],
  ["00ffAB", false, true],
  ["00f", false, false],
  ["whsec_", false, false],
  ["whsec_c2Vj cmV0", false, false],
  ["my-old-secret!", false, false],
])("%j as base64: %s, as hex: %s", (secret, asBase64, asHex) => {
  expect(canSignWith(policyLike("standard"), secret)).toBe(asBase64);
  expect(canSignWith(hexKeyed, secret)).toBe(asHex);
  expect(canSignWith(policyLike("cobrix"), secret)).toBe(true);
});
