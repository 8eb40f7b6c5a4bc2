import { z } from "zod";
import { readTime } from "./given-time";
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
  .describe("A piece of the payload, as it is written or as it reads once its escapes are undone.");

export const reasonSchema = label(LIMITS.reasonLength);

/** Types travel in a header, so they are ASCII, with no space at either end. */
export const eventTypeSchema = z
  .string()
  .max(LIMITS.nameLength)
  .regex(/^\w[\w.:/ -]*(?<! )$/, "event_type");

/** A type, or a part of one with a `*` before it, after it or both. A `*` stands alone or beside a separator. */
export const eventTypeFilterSchema = z
  .string()
  .max(LIMITS.nameLength)
  .regex(/^(?:\*|(?:\w|\*[_.:/ -])[\w.:/ -]*(?:(?<=[_.:/ -])\*|(?<! )))$/, "event_type_filter");

export const channelsSchema = z.array(chosenIdSchema).max(LIMITS.channels);

export const givenTimeSchema = z
  .string()
  .transform((input, context) => {
    const time = readTime(input);
    if (typeof time !== "string") return time;
    context.issues.push({ code: "custom", message: time, input });
    return z.NEVER;
  })
  .meta({ format: "date-time" });

/** For a time that is a point, such as the edge of a range. */
export const timeInputSchema = givenTimeSchema.transform((time) => time.first).meta({ format: "date-time" });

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
