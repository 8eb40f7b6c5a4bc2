import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { policyChangesSchema } from "@/lib/contracts/policies/policy";
import { describeIssues } from "./describe-issues";
import { LOCALES } from "./locales";

const issuesOf = (schema: z.ZodType, input: unknown) =>
  schema.safeParse(input, { reportInput: true }).error?.issues ?? [];

test.each<[object, string, string]>([
  [
    { retry: { delays_seconds: [1, 3e6] } },
    "Must be at most 30 days (2592000 seconds).",
    "El máximo es 30 días (2592000 segundos).",
  ],
  [{ timeout_seconds: 0 }, "Must be at least 0.01 seconds.", "El mínimo es 0,01 segundos."],
  [{ replay_window_days: 4000 }, "Must be at most 3650.", "El máximo es 3650."],
  [{ max_pending: 1.5 }, "Give a whole number.", "Indica un número entero."],
  [{ envelope: "box" }, "Must be none or event.", "Debe ser none o event."],
])("%j is refused in plain words", (input, ...messages) => {
  const issues = issuesOf(policyChangesSchema, input);
  expect(LOCALES.map((locale) => describeIssues(locale, issues)[0]?.message)).toEqual(messages);
});

test("every kind of issue gets a sentence of ours in each language", () => {
  const schemas = [
    z.coerce.number().int().gt(0).lt(9).multipleOf(3),
    z.string().min(2).max(4).regex(/a/),
    z.array(z.boolean()).min(2).max(3),
    z.union([z.null(), z.date()]),
    z.strictObject({ flag: z.stringbool() }),
    z.record(z.email(), z.literal(1)),
    z.enum(["a", "b"]),
    z.unknown().refine(() => false),
  ];
  const codes = new Set<string>();
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 2 }), (input) => {
      for (const issue of schemas.flatMap((schema) => issuesOf(schema, input))) {
        codes.add(issue.code);
        const [english, spanish] = LOCALES.map((locale) => describeIssues(locale, [issue])[0]?.message);
        expect(english).toMatch(/^(Give|Use|Must be|This) .*\.$/);
        expect(spanish).toMatch(/^(Indica|Usa|Debe|El|Este|Es) .*\.$/);
      }
    }),
    { seed: 1 },
  );
  // All but invalid_element, which only maps and sets have.
  expect(codes.size).toBe(Object.keys(z.ZodIssueCode).length - 1);
});
