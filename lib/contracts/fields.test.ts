import fc from "fast-check";
import { expect, test } from "vitest";
import { timeInputSchema } from "./fields";

const instant = fc.date({ min: new Date("0002-01-01Z"), max: new Date("9998-01-01Z"), noInvalidDate: true });
const offsetMinutes = fc.integer({ min: -1439, max: 1439 });

function localTime(time: Date, offset: number): string {
  return new Date(time.getTime() + offset * 60_000).toISOString().slice(0, -1);
}

test("every RFC 3339 spelling of an instant reads as that instant", () => {
  const spelling = fc.record({
    separator: fc.constantFrom("T", "t", " "),
    plus: fc.constantFrom("+", " "),
    digits: fc.stringMatching(/^\d{0,6}$/),
  });
  fc.assert(
    fc.property(instant, offsetMinutes, spelling, (time, offset, { separator, plus, digits }) => {
      const zone = (offset < 0 ? "-" : plus) + new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16);
      expect(timeInputSchema.parse(localTime(time, offset).replace("T", separator) + digits + zone)).toEqual(time);
      expect(timeInputSchema.parse(time.toISOString().toLowerCase())).toEqual(time);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["2026-03-04T12:30:00+0000", "2026-03-04T12:30:00Z"],
  ["2026-03-04T12:30:00.5-0430", "2026-03-04T17:00:00.5Z"],
  ["2026-03-04T12:30:00 0200", "2026-03-04T10:30:00Z"],
  ["2026-03-04 12:30:00.123456-04", "2026-03-04T16:30:00.123Z"],
])("the short offset in %s is understood", (text, expected) => {
  expect(timeInputSchema.parse(text)).toEqual(new Date(expected));
});

test("a time without an offset is refused, however much of it is given", () => {
  fc.assert(
    fc.property(instant, fc.nat(23), fc.constantFrom("T", " "), (time, length, separator) => {
      expect(timeInputSchema.safeParse(localTime(time, 0).replace("T", separator).slice(0, length)).success).toBe(
        false,
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  "2023-02-29T00:00:00Z",
  "2024-04-31T00:00:00Z",
  "2024-01-01T24:00:00Z",
  "2024-01-01T00:00:00+24:00",
  "0000-01-01T00:00:00Z",
  "01/02/2024",
  "1704067200",
])("%s is not a time", (text) => {
  expect(timeInputSchema.safeParse(text).error?.issues).toMatchObject([{ message: "time" }]);
});
