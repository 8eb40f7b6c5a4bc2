import { z } from "zod";
import {
  actorSchema,
  givenTimeSchema,
  omittable,
  reasonSchema,
  timeInputSchema,
  timeSchema,
} from "@/lib/contracts/common/fields";
import { pageSchema } from "@/lib/contracts/common/pages";

export const activationChangeSchema = z.strictObject({
  at: omittable(givenTimeSchema).describe("A later time. Left out, it is now."),
  reason: omittable(reasonSchema),
});
export type ActivationChange = z.infer<typeof activationChangeSchema>;

export const deactivationSchema = activationChangeSchema.extend({
  until: omittable(timeInputSchema).describe("When to activate it again. Other gaps stay as they are scheduled."),
});
export type Deactivation = z.infer<typeof deactivationSchema>;

export const unscheduleQuerySchema = z.strictObject({
  at: timeInputSchema.optional().describe("The time of the one change to call off. Left out, all are."),
});

const activationWindowSchema = z
  .object({
    id: z.string(),
    endpoint_id: z.string(),
    started_at: timeSchema,
    ended_at: timeSchema.nullable(),
    opened_by: actorSchema,
    opened_reason: z.string().nullable(),
    closed_by: actorSchema.nullable(),
    closed_reason: z.string().nullable(),
    skipped_before: z.int().describe("Events skipped in the gap that this window ended. 0 until it starts."),
  })
  .meta({ id: "ActivationWindow" });
export type ActivationWindow = z.infer<typeof activationWindowSchema>;

export const activationHistorySchema = pageSchema(activationWindowSchema)
  .extend({
    skipped_since: z.int().describe("Events skipped in the gap that the endpoint is in now. 0 while it is active."),
  })
  .meta({ id: "ActivationHistory" });
export type ActivationHistory = z.infer<typeof activationHistorySchema>;
