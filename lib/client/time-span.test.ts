import fc from "fast-check";
import { expect, test } from "vitest";
import { formatSpan, parseSpan, spanText } from "./time-span";

test("any number of seconds is written so that it reads back the same", () => {
  const seconds = fc.oneof(fc.nat(2_592_000), fc.double({ min: 1e-9, max: 2_592_000, noNaN: true }));
  fc.assert(
    fc.property(seconds, (value) => parseSpan(spanText(value)) === value),
    { seed: 1 },
  );
});

test("times are read in any unit, and nothing else is", () => {
  expect(["90", " 1.1 H", "5m", "5 min", ".5s", "3d"].map(parseSpan)).toEqual([90, 3960, 300, 300, 0.5, 259_200]);
  for (const text of ["", "-1", "1,5 h", "1 h 30 min", "5 ms", "1e3"]) expect(parseSpan(text)).toBeNull();
});

test("a span shows its two largest units", () => {
  const spans = [0.05, 90, 95_700, 259_200, 350_000].map((seconds) => formatSpan("es", seconds));
  expect(spans).toEqual(["0,05 s", "1 min 30 s", "26 h 35 min", "72 h", "4 d 1 h"]);
});
