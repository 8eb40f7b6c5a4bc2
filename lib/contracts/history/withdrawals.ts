import { z } from "zod";
import { actorSchema, reasonSchema, timeSchema } from "@/lib/contracts/common/fields";

export const withdrawSchema = z.strictObject({ reason: reasonSchema.describe("Only operators see it.") });

export const withdrawalSchema = z
  .object({
    reason: z.string(),
    actor: actorSchema,
    operation_id: z.string().nullable().describe("The bulk operation that it was part of."),
    created_at: timeSchema,
  })
  .meta({ id: "Withdrawal" });
export type Withdrawal = z.infer<typeof withdrawalSchema>;
