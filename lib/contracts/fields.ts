import { z } from "zod";
import { LIMITS } from "./limits";

// A check's message is a key of `issueMessages`, translated when the problem is reported.

/** PostgreSQL stores neither NUL nor half of a surrogate pair. */
export function isStorable(text: string): boolean {
  return !text.includes("\0") && text.isWellFormed();
}

export function text(maxLength: number): z.ZodString {
  return z.string().max(maxLength).refine(isStorable, "unstorable_text");
}

/** Text that a person typed and that must say something. */
export function label(maxLength: number): z.ZodString {
  return z.string().trim().min(1, "blank").max(maxLength).refine(isStorable, "unstorable_text");
}

/** A name that the caller chose and that is compared exactly: no control characters, no space at either end. */
export const chosenIdSchema = z
  .string()
  .max(LIMITS.nameLength)
  .regex(/^(?!\s)[^\p{Cc}\p{Cs}]+(?<!\s)$/u, "chosen_id");

/** Dot segments cannot stand in a URL's path, where a tenant's id must go. */
export const tenantIdSchema = chosenIdSchema.regex(/^(?!\.\.?$)/, "dot_segment");

/** An id that Chasqui made. An unknown one is "not found", so its shape is not checked. */
export const idSchema = z.string().min(1).max(LIMITS.nameLength).refine(isStorable, "unstorable_text");

export const payloadSearchSchema = text(LIMITS.searchLength)
  .optional()
  .describe("A literal piece of the payload. It needs a tenant.");

export const reasonSchema = label(LIMITS.reasonLength);

/** Types travel in a header, so they are ASCII. */
export const eventTypeSchema = z
  .string()
  .max(LIMITS.nameLength)
  .regex(/^\w[\w.:/-]*$/, "event_type");

export const eventTypeFilterSchema = z
  .string()
  .max(LIMITS.nameLength)
  .regex(/^(?:\*|\w[\w.:/-]*(?:(?<=\.)\*)?)$/, "event_type_filter");

export const channelsSchema = z.array(chosenIdSchema).max(LIMITS.channels);

const EARLIEST_TIME = Date.parse("0001-01-02T00:00:00Z");
const LATEST_TIME = Date.parse("9999-12-31T00:00:00Z");

/**
 * RFC 3339 also allows lower case and a space for the T. A query string turns an unescaped plus into a space.
 * strftime writes an offset as +0200 and PostgreSQL as +02, which are just as unambiguous.
 */
function normaliseTime(typed: string): string {
  return typed
    .trim()
    .toUpperCase()
    .replace(/^(.{10}) /, "$1T")
    .replace(/(?<=\d) (?=\d\d(?::?\d\d)?$)/, "+")
    .replace(/(?<=\d[+-]\d\d)$/, "00")
    .replace(/(?<=\d[+-]\d\d)(?=\d\d$)/, ":");
}

export const timeInputSchema = z
  .string()
  .overwrite(normaliseTime)
  .pipe(z.iso.datetime({ offset: true, error: "time" }))
  .transform((time) => new Date(time))
  .refine((time) => time.getTime() >= EARLIEST_TIME && time.getTime() <= LATEST_TIME, "time")
  .meta({ format: "date-time" });

export const timeSchema = z.iso.datetime();

/** For an optional field: many JSON encoders write null for what was not set. */
export function omittable<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodOptional<
  z.ZodPipe<z.ZodNullable<Schema>, z.ZodTransform<NonNullable<z.output<Schema>> | undefined, z.output<Schema> | null>>
> {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

export const actorSchema = z
  .object({
    type: z.enum(["api_key", "operator", "portal", "system"]),
    id: z.string().nullable(),
    name: z.string(),
  })
  .meta({ id: "Actor" });
export type Actor = z.infer<typeof actorSchema>;

export const idParamsSchema = z.object({ id: idSchema });
