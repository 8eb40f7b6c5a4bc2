import { z } from "zod";
import { timeSchema } from "@/lib/contracts/common/fields";
import { policyChangesSchema, policySchema } from "./policy";

export const policyNameSchema = z
  .string()
  .max(100)
  .regex(/^[A-Za-z0-9][\w.-]*$/, "policy_name");

export const policyParamsSchema = z.object({ name: policyNameSchema });

export const createPolicySchema = policyChangesSchema.extend({
  name: policyNameSchema,
  extends: policyNameSchema.default("standard"),
});
export type CreatePolicyInput = z.infer<typeof createPolicySchema>;

export const namedPolicySchema = z
  .object({
    name: z.string(),
    extends: z.string().nullable(),
    built_in: z.boolean(),
    ...policySchema.shape,
    created_at: timeSchema,
    updated_at: timeSchema,
  })
  .meta({ id: "DeliveryPolicy" });
export type NamedPolicy = z.infer<typeof namedPolicySchema>;
