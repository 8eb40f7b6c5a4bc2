import fc from "fast-check";
import { expect, test } from "vitest";
import { JsonText } from "@/lib/contracts/common/json-text";
import { Problem } from "@/lib/contracts/common/problems";
import { parseJson, stringifyVerbatim } from "./json";
import { checkSyntax } from "./json-syntax";

const RUNS = { seed: 1, numRuns: 400 };
const VERBATIM = ["payload"];

const space = fc.string({ unit: fc.constantFrom(" ", "\t", "\r", "\n"), maxLength: 2 });
const spaced = (text: fc.Arbitrary<string>) => fc.tuple(space, text, space).map((parts) => parts.join(""));

const stringPiece = fc.oneof(
  fc.constantFrom(
    ..."{}[],: añ🙂\u2028\u007f",
    "payload",
    '\\"',
    "\\\\",
    "\\/",
    "\\b",
    "\\n",
    "\\u0000",
    "\\uD800",
    "\\u00f1",
  ),
  fc.string({ unit: "binary", maxLength: 3 }).map((text) => JSON.stringify(text).slice(1, -1)),
);
const stringText = fc.string({ unit: stringPiece, maxLength: 6 }).map((text) => `"${text}"`);
const numberText = fc.stringMatching(/^-?(0|[1-9]\d{0,22})(\.\d{1,4})?([eE][+-]?\d{1,3})?$/);

const { container, value } = fc.letrec<{ container: string; value: string }>((tie) => {
  const member = fc.tuple(spaced(fc.oneof(stringText, fc.constant('"payload"'))), spaced(tie("value")));
  return {
    value: fc.oneof(
      { maxDepth: 4 },
      stringText,
      numberText,
      fc.constantFrom("true", "false", "null"),
      tie("container"),
    ),
    container: fc.oneof(
      fc
        .tuple(fc.array(spaced(tie("value")), { maxLength: 4 }), space)
        .map(([items, gap]) => `[${items.join()}${gap}]`),
      fc
        .tuple(fc.array(member, { maxLength: 4 }), space)
        .map(([members, gap]) => `{${members.map((pair) => pair.join(":")).join()}${gap}}`),
    ),
  };
});

const payloadName = fc.constantFrom('"payload"', '"p\\u0061yload"');

/** An event's text, with the payload's text inside it. */
const event = fc
  .tuple(spaced(payloadName), space, container, space, stringText, fc.boolean())
  .map(([name, before, payload, after, type, first]) => {
    const fields = [`${name}:${before}${payload}${after}`, `"type":${type}`];
    return { payload, text: `{${(first ? fields : fields.reverse()).join()}}` };
  });

function withPayloadsParsed(parsed: unknown): unknown {
  if (parsed instanceof JsonText) return JSON.parse(parsed.text);
  if (Array.isArray(parsed)) return parsed.map(withPayloadsParsed);
  if (typeof parsed !== "object" || parsed === null) return parsed;
  return Object.fromEntries(Object.entries(parsed).map(([key, item]) => [key, withPayloadsParsed(item)]));
}

function outcome(parse: () => unknown): { value?: unknown; error?: unknown } {
  try {
    return { value: parse() };
  } catch (error) {
    return { error };
  }
}

function expectToAgreeWithJsonParse(text: string) {
  const [ours, theirs] = [outcome(() => parseJson(text, VERBATIM)), outcome(() => JSON.parse(text))];
  if (ours.error instanceof Problem && ours.error.extra.issues?.[0]?.message === "repeated_field") return;
  expect(outcome(() => checkSyntax(text)).error === undefined).toBe(theirs.error === undefined);
  if (theirs.error) expect(ours.error).toMatchObject({ code: "invalid_json" });
  else expect({ ...ours, value: withPayloadsParsed(ours.value) }).toEqual(theirs);
}

test("a payload's text is kept, alone or in a batch", () => {
  fc.assert(
    fc.property(event, fc.array(event, { maxLength: 3 }), (single, batch) => {
      const expected = ({ text, payload }: typeof single) => ({ ...JSON.parse(text), payload: new JsonText(payload) });
      expect(parseJson(single.text, VERBATIM)).toStrictEqual(expected(single));
      expect(parseJson(`{"events":[${batch.map(({ text }) => text).join()}]}`, VERBATIM)).toStrictEqual({
        events: batch.map(expected),
      });
    }),
    RUNS,
  );
});

test("a long request, whose payloads are checked without being parsed, gives what a short one does", () => {
  fc.assert(
    fc.property(fc.array(event, { maxLength: 3 }), (batch) => {
      const text = `{"events":[${batch.map((each) => each.text).join()}]}`;
      expect(parseJson(text.padEnd(2 ** 20 + 1), VERBATIM)).toStrictEqual(parseJson(text, VERBATIM));
    }),
    { ...RUNS, numRuns: 40 },
  );
  expect(outcome(() => parseJson('{"payload":\n[1,]}'.padEnd(2 ** 20 + 1), VERBATIM)).error).toMatchObject({
    code: "invalid_json",
    values: { line: 2, column: 4 },
  });
});

test("any JSON means what JSON.parse says", () => {
  fc.assert(fc.property(spaced(value), expectToAgreeWithJsonParse), RUNS);
});

test("a damaged request is refused exactly when JSON.parse refuses it", () => {
  const junk = fc.constantFrom("", ...'{}[]",:\\/-+.0159eEutx \n\t\0\v\f\u001f\u00a0\u2028\ufeff', "//", "/**/", "NaN");
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), junk), { minLength: 1, maxLength: 2 });
  fc.assert(
    fc.property(event, edits, ({ text }, changes) => {
      for (const [position, removed, inserted] of changes) {
        const at = position % (text.length + 1);
        text = text.slice(0, at) + inserted + text.slice(at + removed);
      }
      expectToAgreeWithJsonParse(text);
    }),
    { ...RUNS, numRuns: 4000 },
  );
});

test.each(['{"a":1,"a":2}', '{"a":{"b":1,"\\u0062":2}}', '{"payload":{},"payload":[]}', '{"payload":[],"payload":1}'])(
  "%s repeats a field outside a payload",
  (text) => {
    expect(outcome(() => parseJson(text, VERBATIM)).error).toMatchObject({
      extra: { issues: [{ message: "repeated_field" }] },
    });
  },
);

test("only the value that a verbatim name holds is kept as text", () => {
  expect(parseJson('[{"a":"payload"},{},["payload",[]],{"payload":1,"b":{}}]', VERBATIM)).toStrictEqual([
    { a: "payload" },
    {},
    ["payload", []],
    { payload: 1, b: {} },
  ]);
});

test("stringifying writes each kept text as it stands, and the rest as JSON.stringify does", () => {
  fc.assert(
    fc.property(container, fc.jsonValue(), container, (first, other, second) => {
      expect(stringifyVerbatim({ payload: new JsonText(first), other, list: [new JsonText(second)] })).toBe(
        `{"payload":${first},"other":${JSON.stringify(other)},"list":[${second}]}`,
      );
    }),
    RUNS,
  );
});
