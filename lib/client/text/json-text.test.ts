import fc from "fast-check";
import { expect, test } from "vitest";
import { bodyWithJson } from "@/lib/client/requests/body-with-json";
import { findJsonFault, memberText } from "./json-text";

test("typed JSON goes into a body, and comes out of one, as it was written", () => {
  const written = fc
    .tuple(fc.json(), fc.constantFrom("", " ", "\n\t"))
    .map(([json, gap]) => `[${gap}1.0,${json}${gap}]`);
  fc.assert(
    fc.property(written, fc.dictionary(fc.constantFrom("name", "type"), fc.string()), (text, fields) => {
      const body = bodyWithJson(fields, { example: text, schema: null });
      expect(findJsonFault(text)).toBeNull();
      expect(JSON.parse(body)).toMatchObject(fields);
      expect([memberText(body, "example"), memberText(body, "schema")]).toEqual([text, null]);
    }),
    { seed: 1 },
  );
});

test("a fault is located in the typed text", () => {
  expect(findJsonFault('{\n  "a": 1,\n}')).toEqual({ kind: "syntax", line: 3, column: 1, offset: 12 });
  expect(findJsonFault('{}, "type": "other"')).toMatchObject({ kind: "syntax", line: 1, column: 3 });
  expect(findJsonFault("")).toMatchObject({ kind: "syntax", line: 1, column: 1 });
  expect(findJsonFault("[".repeat(100_000))).toMatchObject({ kind: "syntax" });
  for (const text of ["null", "1", '"a"']) expect(findJsonFault(text)).toEqual({ kind: "shape" });
});
