import fc from "fast-check";
import { expect, test } from "vitest";
import { typedNumber } from "./typed-values";

test("any rate limit reads back from the text that its field starts with", () => {
  const rates = fc.double({ min: 0.000_01, max: 1_000_000, noNaN: true });
  fc.assert(
    fc.property(rates, (rate) => typedNumber(String(rate)) === rate),
    { seed: 1 },
  );
});

test("a comma is a decimal point unless it may group thousands, and what is no number stays text", () => {
  expect([" 8 ", ".5", "0,5", "0,125", "2,25", "-1", ""].map(typedNumber)).toEqual([
    8,
    0.5,
    0.5,
    0.125,
    2.25,
    -1,
    null,
  ]);
  for (const text of ["1,500", "1,000,000", "1.000", "1e999", "5/s", "."]) expect(typedNumber(text)).toBe(text);
});
