import { z } from "zod";
import { eventTypeSchema, tenantIdSchema, text, timeSchema } from "@/lib/contracts/common/fields";
import { payloadSchema } from "@/lib/contracts/common/json-text";
import { LIMITS } from "@/lib/contracts/common/limits";
import { pageQuerySchema } from "@/lib/contracts/common/pages";

export const eventTypeParamsSchema = z.object({ name: eventTypeSchema });

export const changeEventTypeSchema = z
  .strictObject({
    description: text(LIMITS.descriptionLength).nullable(),
    schema: payloadSchema.nullable().describe("A JSON Schema, for readers. Payloads are not checked against it."),
    example: payloadSchema.nullable(),
  })
  .partial();
export type ChangeEventTypeInput = z.infer<typeof changeEventTypeSchema>;

export const createEventTypeSchema = changeEventTypeSchema.extend({ name: eventTypeSchema });
export type CreateEventTypeInput = z.infer<typeof createEventTypeSchema>;

export const catalogueEntrySchema = z
  .object({
    name: z.string(),
    declared: z.boolean().describe("False for a type that was only published."),
    description: z.string(),
    schema: payloadSchema.nullable(),
    example: payloadSchema.nullable(),
    created_at: timeSchema.nullable().describe("When it was declared."),
    updated_at: timeSchema.nullable(),
  })
  .meta({ id: "EventType" });
export type CatalogueEntry = z.infer<typeof catalogueEntrySchema>;

export const eventTypeQuerySchema = pageQuerySchema.extend({
  tenant_id: tenantIdSchema.optional().describe("Of the types that were only published, lists this tenant's alone."),
  q: text(LIMITS.nameLength)
    .optional()
    .describe("A piece of the name or the description, whatever its case and accents."),
});
export type EventTypeQuery = z.infer<typeof eventTypeQuerySchema>;
