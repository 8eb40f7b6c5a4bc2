import { z } from "zod";
import { tenantIdSchema, text } from "@/lib/contracts/common/fields";
import { LIMITS } from "@/lib/contracts/common/limits";
import { pageQuerySchema } from "@/lib/contracts/common/pages";
import { deliverySchema } from "@/lib/contracts/history/deliveries";
import { policyNameSchema } from "@/lib/contracts/policies/named-policy";
import { endpointSchema } from "./endpoints";

export const endpointQuerySchema = pageQuerySchema.extend({
  tenant_id: tenantIdSchema.optional(),
  policy: policyNameSchema.optional(),
  include_activity: z.stringbool().optional(),
  q: text(LIMITS.urlLength).optional().describe("A piece of the URL, the description or the tenant's name or id."),
});
export type EndpointQuery = z.infer<typeof endpointQuerySchema>;

export const failingEndpointsSchema = z
  .object({
    data: z.array(
      z.object({
        endpoint: endpointSchema,
        last_failure: deliverySchema.nullable().describe("A recent delivery whose last request failed."),
      }),
    ),
  })
  .meta({ id: "FailingEndpoints" });
export type FailingEndpoints = z.infer<typeof failingEndpointsSchema>;
