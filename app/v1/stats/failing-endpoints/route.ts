import { failingEndpointsSchema, failingQuerySchema } from "@/lib/contracts/endpoints/listing";
import { listFailingEndpoints } from "@/lib/domain/statistics/failing-endpoints";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "listFailingEndpoints",
  summary: "List failing endpoints",
  description:
    "The active ones that fail, and any with lost deliveries, worst first. A count of losses that is slow to take may be up to 30 seconds old.",
  permission: "read",
  query: failingQuerySchema,
  response: failingEndpointsSchema,
  handle: ({ context, query }) => listFailingEndpoints(context, query),
});
