import { idParamsSchema } from "@/lib/contracts/common/fields";
import { pageQuerySchema } from "@/lib/contracts/common/pages";
import { activationHistorySchema } from "@/lib/contracts/endpoints/activation";
import { listWindows } from "@/lib/domain/activation/history";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "listActivationWindows",
  summary: "List activation windows",
  permission: "read",
  params: idParamsSchema,
  query: pageQuerySchema,
  response: activationHistorySchema,
  handle: ({ context, params, query }) => listWindows(context, params.id, query),
});
