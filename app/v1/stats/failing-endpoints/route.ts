import { failingEndpointsSchema } from "@/lib/contracts/endpoints/listing";
import { tenantFilterSchema } from "@/lib/contracts/history/statistics";
import { listFailingEndpoints } from "@/lib/domain/statistics/failing-endpoints";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "listFailingEndpoints",
  summary: "List failing endpoints",
  description: "Up to 20 active ones, worst first.",
  permission: "read",
  query: tenantFilterSchema,
  response: failingEndpointsSchema,
  handle: ({ context, query }) => listFailingEndpoints(context, query.tenant_id),
});
