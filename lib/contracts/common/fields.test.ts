import fc from "fast-check";
import { expect, test } from "vitest";
import { eventTypeFilterSchema, eventTypeSchema, givenTimeSchema, timeInputSchema } from "./fields";

const instant = fc.date({ min: new Date("0002-01-01Z"), max: new Date("9998-01-01Z"), noInvalidDate: true });
const offsetMinutes = fc.integer({ min: -1439, max: 1439 });

function localTime(time: Date, offset: number): string {
  return new Date(time.getTime() + offset * 60_000).toISOString().slice(0, -1);
}

test("every RFC 3339 spelling of an instant reads as that instant", () => {
  const spelling = fc.record({
    separator: fc.constantFrom("T", "t", " "),
    plus: fc.constantFrom("+", " "),
    digits: fc.stringMatching(/^\d{0,40}$/),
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
  "2024-01-01T00:00:00+01:60",
  "2024-01-01T00:00:61Z",
  "2024-01T00:00Z",
  "2024-01-01 10:00:00 PM",
  "2024-01-01 10:00:00 UTC+02",
  "Mon, 01 Dec 2026 10:00:00 GMT",
  "01/02/2024",
  "1704067200",
])("%s is not a time", (text) => {
  expect(timeInputSchema.safeParse(text).error?.issues).toMatchObject([{ message: "time" }]);
});

test.each([
  ["2026-12-01 10:00:00 -0500", "2026-12-01T15:00:00Z"],
  ["2026-12-01 10:00:00 +0000 UTC m=+0.001", "2026-12-01T10:00:00Z"],
  ["2026-12-01 10:00:00 UTC", "2026-12-01T10:00:00Z"],
  ["2026-12-01T10:00Z", "2026-12-01T10:00:00Z"],
  ["2026-12-01 10:00:00  0200", "2026-12-01T08:00:00Z"],
  ["20261201T100000Z", "2026-12-01T10:00:00Z"],
  ["2026-12-01T10:00:00,25+00", "2026-12-01T10:00:00.25Z"],
  ["2026-12-01 10:00:00.5 +0800 CST", "2026-12-01T02:00:00.5Z"],
  ["2026-11-01T01:30-05:00[America/New_York]", "2026-11-01T06:30:00Z"],
  ["2026-12-01 10:00:00 America/Lima", "2026-12-01T15:00:00Z"],
  ["2026-07-01T10:00[Europe/Madrid]", "2026-07-01T08:00:00Z"],
  ["Tue, 01 Dec 2026 10:00:00 GMT", "2026-12-01T10:00:00Z"],
  ["1 Dec 2026 10:00 +0530", "2026-12-01T04:30:00Z"],
])("%s says which instant it is", (text, expected) => {
  expect(timeInputSchema.parse(text)).toEqual(new Date(expected));
});

test.each([
  ["2026-12-01", "time_without_zone"],
  ["2026-12-01 10:00:00", "time_without_zone"],
  ["2026-12-01T1000", "time_without_zone"],
  ["Tue, 01 Dec 2026 10:00:00", "time_without_zone"],
  ["2026-12-01 10:00:00 IST", "time_zone_unknown"],
  ["Tue, 01 Dec 2026 10:00:00 CST", "time_zone_unknown"],
  ["2026-12-01 10:00:00 America/Atlantis", "time_zone_unknown"],
  ["2026-03-08 02:30:00 America/New_York", "time_not_unique"],
  ["2026-11-01 01:30:00 America/New_York", "time_not_unique"],
])("%s is not guessed at", (text, message) => {
  expect(timeInputSchema.safeParse(text).error?.issues).toMatchObject([{ message }]);
});

test("a time stands for exactly the moments that are written the same way", () => {
  const zone = fc.constantFrom("Z", " UTC", " +0000", "+00", " Etc/UTC");
  fc.assert(
    fc.property(instant, fc.constantFrom(16, 19, 21, 22, 23), zone, (time, length, suffix) => {
      const written = (epochMs: number) => new Date(epochMs).toISOString().slice(0, length);
      const text = written(+time);
      const { first, last } = givenTimeSchema.parse(text + suffix);
      const same = [+first - 1, +first, +last, +last + 1].map((moment) => written(moment) === text);
      expect(same).toEqual([false, true, true, false]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("every millisecond of a second is read exactly", () => {
  for (let ms = 0; ms < 1000; ms += 1) expect(+timeInputSchema.parse(new Date(ms).toISOString())).toBe(ms);
});

test.each(["Push Hook", "orders/create", "_a-b:c."])("%j is a type, and a filter", (type) => {
  expect([eventTypeSchema.parse(type), eventTypeFilterSchema.parse(type)]).toEqual([type, type]);
});

test.each(["*", "orders/*", "*.created", "*.line.*", "a:*", "a_*", "*-b", "* Hook", "Push *"])(
  "%j is a filter, and no type",
  (filter) => {
    expect([eventTypeSchema.safeParse(filter).success, eventTypeFilterSchema.parse(filter)]).toEqual([false, filter]);
  },
);

test.each(["", " a", "a ", "a\tb", "a\n", "a,b", "a%", "a*", "*a", "**", "a.*.b", "* ", "*.a "])(
  "%j is neither",
  (text) => {
    expect([eventTypeSchema, eventTypeFilterSchema].filter((schema) => schema.safeParse(text).success)).toEqual([]);
  },
);
