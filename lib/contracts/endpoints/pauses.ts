import { z } from "zod";
import {
  actorSchema,
  idSchema,
  omittable,
  reasonSchema,
  tenantIdSchema,
  timeSchema,
} from "@/lib/contracts/common/fields";
import { pageQuerySchema } from "@/lib/contracts/common/pages";

export const pauseScopeSchema = z.enum(["installation", "tenant", "endpoint"]).meta({ id: "PauseScope" });
export type PauseScope = z.infer<typeof pauseScopeSchema>;

export const pauserSchema = z
  .enum(["operator", "customer"])
  .describe("customer: a portal session, or a key that is tied to the tenant.")
  .meta({ id: "Pauser" });
export type Pauser = z.infer<typeof pauserSchema>;

/** For an endpoint or a delivery. */
export const pausedBySchema = pauserSchema
  .nullable()
  .describe("Whose pause holds it, if any does. With both, the operator's.");

export const createPauseSchema = z.strictObject({
  reason: reasonSchema,
  tenant_id: omittable(tenantIdSchema).describe("Pauses all of this tenant's endpoints, even those made later."),
  endpoint_id: omittable(idSchema).describe("Pauses this endpoint alone. With neither id, everything is paused."),
});
export type CreatePauseInput = z.infer<typeof createPauseSchema>;

export const pauseSchema = z
  .object({
    id: z.string(),
    scope: pauseScopeSchema,
    tenant_id: z.string().nullable(),
    tenant_name: z.string().nullable(),
    endpoint_id: z.string().nullable(),
    endpoint_url: z.string().nullable(),
    by: pauserSchema,
    reason: z.string().nullable().describe("Null when a customer reads an operator's pause."),
    actor: actorSchema.nullable().describe("Null when a customer reads an operator's pause."),
    can_resume: z.boolean().describe("Whether the caller may end it."),
    created_at: timeSchema,
  })
  .meta({ id: "Pause" });
export type Pause = z.infer<typeof pauseSchema>;

export const pauseQuerySchema = pageQuerySchema.extend({
  tenant_id: tenantIdSchema.optional().describe("Those that cover any of its endpoints, the installation's included."),
  endpoint_id: idSchema.optional().describe("Those that cover it: its own, its tenant's and the installation's."),
  scope: pauseScopeSchema.optional(),
  by: pauserSchema.optional(),
});
export type PauseQuery = z.infer<typeof pauseQuerySchema>;

export const pauseCountsSchema = z
  .object({ operator: z.int(), customer: z.int() })
  .describe("How many pauses the caller can list, by who made them.");
export type PauseCounts = z.infer<typeof pauseCountsSchema>;
