import fc from "fast-check";
import { expect, test } from "vitest";
import { readRetryAfter } from "./retry-after";

const NOW = Date.parse("2026-11-06T08:49:00Z");

test.each([
  ["120", 120],
  ["0", 0],
  ["1.5", 1.5],
  ["999999999", 999_999_999],
  ["Fri, 06 Nov 2026 08:49:37 GMT", 37],
  ["Friday, 06-Nov-26 08:49:37 GMT", 37],
  ["Fri Nov  6 08:49:37 2026", 37],
  ["Fri, 06 Nov 2026 04:49:37 -0400", 37],
  ["Thu, 05 Nov 2026 08:49:37 GMT", 0],
  ["Fri, 06 Nov 2026 99:99:99 GMT", null],
  ["-5", null],
  ["soon 2030", null],
  ["1e3", null],
  ["", null],
  [null, null],
])("%j asks for %j seconds", (value, seconds) => {
  expect(readRetryAfter(value, NOW)).toBe(seconds);
});

test("any date is read to the second, and no text gives a negative wait", () => {
  fc.assert(
    fc.property(fc.nat(10 ** 8), fc.string(), (seconds, junk) => {
      expect(readRetryAfter(new Date(NOW + seconds * 1000).toUTCString(), NOW)).toBe(seconds);
      expect(readRetryAfter(junk, NOW) ?? 0).toBeGreaterThanOrEqual(0);
    }),
    { seed: 6 },
  );
});
