import { ONE_OR_MORE } from "@/lib/contracts/common/filter-fields";
import { z } from "zod";
import type { ZodOpenApiOverride } from "zod-openapi";

/** Python's expressions have no Unicode properties, and Go's no look-around. */
const UNPORTABLE_PATTERN = /\\p\{|\(\?<?[=!]/;

/** Takes out of zod's JSON Schema what would trip a generated client, or tell a reader nothing. */
export const suitGenerators: ZodOpenApiOverride = ({ jsonSchema, zodSchema, io }) => {
  if (jsonSchema.format || UNPORTABLE_PATTERN.test(jsonSchema.pattern ?? "")) delete jsonSchema.pattern;
  if (jsonSchema.allOf?.every(({ pattern = "" }) => UNPORTABLE_PATTERN.test(pattern))) delete jsonSchema.allOf;
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  // A client must not refuse an answer that has gained a field.
  if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
  // A flag in a query is text only on the wire.
  if (zodSchema instanceof z.ZodCodec && zodSchema.out instanceof z.ZodBoolean) jsonSchema.type = "boolean";
};

/**
 * A JSON reviver for zod's `anyOf`, which some generators merge into one class and others refuse. "This or null" becomes
 * one type, and the rest `oneOf`: no value fits two alternatives of any of our unions. A filter's list also
 * becomes one, since a value may stand alone.
 */
export function rewriteUnion(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const { anyOf, [ONE_OR_MORE]: oneOrMore, ...rest } = value as z.core.JSONSchema.BaseSchema;
  if (oneOrMore) {
    const { description, ...list } = rest;
    return { description, oneOf: [list.items, list] };
  }
  if (!anyOf) return value;
  const [first, second] = anyOf;
  if (anyOf.length > 2 || second?.type !== "null" || typeof first?.type !== "string") return { ...rest, oneOf: anyOf };
  return { ...first, ...rest, type: [first.type, "null"], enum: first.enum && [...first.enum, null] };
}
