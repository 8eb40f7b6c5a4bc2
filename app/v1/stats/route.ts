import { statisticsQuerySchema, statisticsSchema } from "@/lib/contracts/history/statistics";
import { getStatistics } from "@/lib/domain/statistics/overview";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "getStatistics",
  summary: "Get statistics",
  description:
    "They count requests, so a delivery that fails twice and then succeeds adds two to `failed` and one to `delivered`.",
  permission: "read",
  query: statisticsQuerySchema,
  response: statisticsSchema,
  handle: ({ context, query }) => getStatistics(context, query),
});
