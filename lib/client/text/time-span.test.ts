import fc from "fast-check";
import { expect, test } from "vitest";
import { formatRoughSpan, formatSpan, formatWait, parseSpan, spanText, splitSpans } from "./time-span";

test("any number of seconds is written so that it reads back the same", () => {
  const seconds = fc.oneof(fc.nat(2_592_000), fc.double({ min: 1e-9, max: 2_592_000, noNaN: true }));
  fc.assert(
    fc.property(seconds, (value) => parseSpan(spanText(value)) === value),
    { seed: 1 },
  );
});

test("times are read in any unit, and nothing else is", () => {
  expect(["90", " 1.1 H", "5m", "5 min", ".5s", "3d"].map(parseSpan)).toEqual([90, 3960, 300, 300, 0.5, 259_200]);
  for (const text of ["", "-1", "1,500 s", "1.000", "1 h 30 min", "5 ms", "1e3"]) expect(parseSpan(text)).toBeNull();
});

test("a comma in a list is read as it was meant, or not at all", () => {
  const read = (text: string) => splitSpans(text)?.map(parseSpan);
  expect(read("1,5 h")).toEqual([5400]);
  expect(read("30,60,120")).toEqual([30, 60, 120]);
  expect(read("30 s,5 min,1,5 h; 0,25 s, 7,")).toEqual([30, 300, 5400, 0.25, 7]);
  expect(read(" ")).toEqual([]);
  for (const text of ["30,60", "30,60 s", "1,500 s", "1,000,000", "1,5,30 min"]) expect(splitSpans(text)).toBeNull();
});

test("any list of spans reads back, with or without spaces after its commas", () => {
  const seconds = fc.nat(100_000).map((eighths) => eighths / 8);
  fc.assert(
    fc.property(fc.array(seconds), fc.constantFrom(",", ", "), (list, comma) => {
      expect(splitSpans(list.map(spanText).join(comma))?.map(parseSpan)).toEqual(list);
    }),
    { seed: 1 },
  );
});

test("a span shows its two largest units", () => {
  const spans = [0.05, 90, 95_700, 259_200, 350_000].map((seconds) => formatSpan("es", seconds));
  expect(spans).toEqual(["0,05 s", "1 min 30 s", "26 h 35 min", "72 h", "4 d 1 h"]);
});

test("a rough span and a wait change unit at one and a half of the next, and are never negative", () => {
  const seconds = [-3, 89.9, 90, 5399, 5400, 172_800];
  expect(seconds.map((each) => formatRoughSpan("es", each))).toEqual([
    "0 s",
    "89 s",
    "2 min",
    "90 min",
    "1,5 h",
    "2 d",
  ]);
  expect(seconds.map((each) => formatWait("en", each)).join()).toBe(
    "now,in 89 sec.,in 2 min.,in 90 min.,in 2 hr.,in 48 hr.",
  );
  expect(formatWait("en", 32 * 86_400)).toBe("in 32 days");
});
