import fc from "fast-check";
import { expect, test } from "vitest";
import { policyLike } from "@/e2e/support/sample-request";
import { deferredDelaySeconds, MOST_DEFERRALS, nextRetryDelaySeconds, plannedDelaysSeconds } from "./retry-schedule";

// 5,110 s of doubling, then as many whole hours as fit in 72.
const DOUBLING = [10, 20, 40, 80, 160, 320, 640, 1280, 2560, ...Array<number>(70).fill(3600)];
const after = (failedAttempts: number, spentSeconds = 0) => ({ failedAttempts, spentSeconds });

test.each([
  ["standard", DOUBLING],
  ["cobrix", [300, 1800, 7200, 86_400]],
  ["cobrix-documents", [60, 300, 1800, 7200]],
  ["cufy", DOUBLING],
  ["pruff", [60, 300, 900]],
])("the full schedule of %s", (name, delays) => {
  const policy = policyLike(name);
  expect(plannedDelaysSeconds(policy)).toEqual(delays);
  expect(nextRetryDelaySeconds(policy, after(1), () => 0)).toBe(name === "standard" ? 9 : delays[0]);
});

test.each([80, 5000])("attempt %i of a doubling schedule still waits one hour", (attempt) => {
  expect(nextRetryDelaySeconds(policyLike("cufy"), after(attempt))).toBe(3600);
});

test("a retry may fall on the give-up time but not past it", () => {
  expect(nextRetryDelaySeconds(policyLike("cufy"), after(1, 259_190))).toBe(10);
  expect(nextRetryDelaySeconds(policyLike("cufy"), after(1, 259_191))).toBeNull();
});

test("a list of delays has no give-up time, and an empty one means a single attempt", () => {
  expect(nextRetryDelaySeconds(policyLike("pruff"), after(3, 1e9))).toBe(900);
  expect(nextRetryDelaySeconds(policyLike("pruff", { retry: { delays_seconds: [] } }), after(1))).toBeNull();
});

test("jitter stays within its fraction and never passes the ceiling", () => {
  const policy = policyLike("standard");
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 2000 }), fc.double({ min: 0, max: 1, noNaN: true }), (attempt, random) => {
      const planned = DOUBLING[attempt - 1] ?? 3600;
      const delay = nextRetryDelaySeconds(policy, after(attempt), () => random);
      expect(delay).toBeGreaterThanOrEqual(planned * 0.9);
      expect(delay).toBeLessThanOrEqual(Math.min(planned * 1.1, 3600));
    }),
    { seed: 1 },
  );
});

test("the plan of a very long schedule is bounded", () => {
  const retry = { first_seconds: 0.01, factor: 1, max_seconds: 0.01, give_up_seconds: 86_400 };
  expect(plannedDelaysSeconds(policyLike("standard", { retry }))).toHaveLength(500);
});

test("a delivery that is told to wait does so as asked, for an hour at most, whatever is left of its policy", () => {
  const anyPolicy = fc.constantFrom("standard", "pruff").map((name) => policyLike(name));
  const anyProgress = fc.record({ failedAttempts: fc.integer({ min: 1, max: 100 }), spentSeconds: fc.nat() });
  fc.assert(
    fc.property(
      anyPolicy,
      anyProgress,
      fc.nat(MOST_DEFERRALS),
      fc.integer({ min: 1, max: 9999 }),
      (policy, progress, deferrals, asked) => {
        const delay = deferredDelaySeconds(policy, progress, deferrals, asked);
        expect(delay).toBeGreaterThanOrEqual(Math.min(asked, 3600));
        expect(delay).toBeLessThanOrEqual(deferrals < 20 ? Math.min(asked, 3600) : 3600);
      },
    ),
    { seed: 6 },
  );
});

test("with no time named it follows the schedule, and however short the waits, they last about a month", () => {
  const delays = (asked: number, count: number) =>
    Array.from({ length: count }, (_, deferrals) =>
      deferredDelaySeconds(policyLike("cufy"), after(1), deferrals, asked),
    );
  expect(delays(0, 4)).toEqual([10, 20, 40, 80]);
  expect(Math.round(delays(1, MOST_DEFERRALS).reduce((sum, delay) => sum + delay) / 86_400)).toBe(30);
});
