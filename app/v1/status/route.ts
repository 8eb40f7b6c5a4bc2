import { serviceStatusSchema } from "@/lib/contracts/history/statistics";
import { getStatus } from "@/lib/domain/statistics/status";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "getStatus",
  summary: "Get the status",
  description: "How many workers are running, what keeps Chasqui from its work, and how many pauses are in force.",
  permission: "read",
  response: serviceStatusSchema,
  handle: ({ context }) => getStatus(context),
});
