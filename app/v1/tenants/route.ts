import { tenantQuerySchema, tenantSchema } from "@/lib/contracts/access/tenants";
import { pageSchema } from "@/lib/contracts/common/pages";
import { listTenants } from "@/lib/domain/tenants/read";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "listTenants",
  summary: "List tenants",
  permission: "read",
  query: tenantQuerySchema,
  response: pageSchema(tenantSchema),
  handle: ({ context, query }) => listTenants(context, query),
});
