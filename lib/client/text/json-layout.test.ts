import fc from "fast-check";
import { expect, test } from "vitest";
import { layOutJson } from "./json-layout";

const textOf = (source: string, budget = Infinity) =>
  layOutJson(source, budget)
    .pieces.map((piece) => piece.text)
    .join("");

test("any JSON is indented as JSON.stringify would, whatever its own spacing", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), fc.constantFrom("", "\t", " \r\n"), (value, spacing) => {
      expect(textOf(JSON.stringify(value, null, spacing))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 1 },
  );
});

test("numbers, escapes, key order and repeated keys stay as written", () => {
  expect(textOf('{"z":1.0,"10":1E+400,"z":"\\u00f1\\/"}')).toBe(
    '{\n  "z": 1.0,\n  "10": 1E+400,\n  "z": "\\u00f1\\/"\n}',
  );
});

test("a budget gives the start of the whole layout", () => {
  fc.assert(
    fc.property(fc.json(), fc.integer({ min: 1, max: 60 }), (source, budget) => {
      expect(textOf(source).startsWith(textOf(source, budget))).toBe(true);
      expect(layOutJson(source, budget).covered).toBeLessThanOrEqual(budget);
    }),
    { seed: 1 },
  );
});

test("neither a huge string nor deep nesting gets far past the budget", () => {
  for (const source of [`["${"x".repeat(1e6)}"]`, `${"[".repeat(200)}${"0,".repeat(1e5)}0${"]".repeat(200)}`]) {
    expect(textOf(source, 50_000).length).toBeLessThan(51_000);
  }
});
