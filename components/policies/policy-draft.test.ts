import { expect, test } from "vitest";
import { BUILT_IN_POLICIES } from "@/lib/contracts/policies/built-in-policies";
import type { Policy } from "@/lib/contracts/policies/policy";
import { draftOf, readDraft } from "./policy-draft";

const standard = BUILT_IN_POLICIES.standard!;
const homeMade: Policy = {
  ...standard,
  retry: { delays_seconds: [0, 0.05, 90, 3960] },
  jitter: 0.07,
  signature: {
    algorithm: "sha1",
    key: "hex",
    content: '{id}\n"\\"\\n{body}',
    encoding: "base64",
    format: "s={signature}",
  },
};

test.each(Object.entries({ ...BUILT_IN_POLICIES, homeMade }))("%s comes through the editor unchanged", (_, policy) => {
  const { fields, faults } = readDraft(draftOf(policy));
  expect(faults).toEqual({});
  expect(fields).toEqual(policy);
});

test("what cannot be read is named, and hidden fields are ignored", () => {
  const typed = { "retry.delays_seconds": "1 min, soon", "retry.factor": "x", jitter: "120", max_pending: "many" };
  expect(readDraft({ ...draftOf(homeMade), ...typed, "signature.content": "\\q{body}" }).faults).toEqual({
    "retry.delays_seconds": "spans",
    jitter: "percent",
    max_pending: "number",
    "signature.content": "escape",
  });
});

test("every number takes a decimal comma, and one that has two readings is asked about", () => {
  const read = (typed: object) => readDraft({ ...draftOf(homeMade), ...typed });
  expect(read({ "retry.delays_seconds": "1,5 h", jitter: "2,5", timeout_seconds: "7,25" }).fields).toMatchObject({
    retry: { delays_seconds: [5400] },
    jitter: 0.025,
    timeout_seconds: 7.25,
  });
  expect(read({ "retry.delays_seconds": "30,60", max_pending: "1.000", timeout_seconds: "1,500 s" }).faults).toEqual({
    "retry.delays_seconds": "comma",
    max_pending: "thousands",
    timeout_seconds: "thousands",
  });
});
