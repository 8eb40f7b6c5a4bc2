import { z } from "zod";
import { label, omittable, tenantIdSchema, text, timeSchema } from "./fields";
import { LIMITS } from "./limits";
import { pageQuerySchema } from "./pages";

export const tenantParamsSchema = z.object({ id: tenantIdSchema });

export const putTenantSchema = z.strictObject({ name: omittable(label(LIMITS.nameLength)) });
export type PutTenantInput = z.infer<typeof putTenantSchema>;

export const tenantSchema = z
  .object({ id: z.string(), name: z.string(), created_at: timeSchema })
  .meta({ id: "Tenant" });
export type Tenant = z.infer<typeof tenantSchema>;

export const tenantQuerySchema = pageQuerySchema.extend({
  q: text(LIMITS.nameLength).optional().describe("A piece of the name or the id, in any case."),
});
export type TenantQuery = z.infer<typeof tenantQuerySchema>;
