import { idParamsSchema } from "@/lib/contracts/common/fields";
import { bulkOperationSchema, undoBulkOperationSchema } from "@/lib/contracts/history/bulk-operations";
import { undoBulkOperation } from "@/lib/domain/bulk-operations/cancel";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "undoBulkOperation",
  summary: "Undo a bulk withdrawal",
  description:
    "Stops it, and lets its events be replayed again, unless they were also withdrawn by another. It sends nothing.",
  example: { reason: "The filter was too wide" },
  refusals: ["not_a_withdrawal"],
  permission: "manage_installation",
  params: idParamsSchema,
  body: undoBulkOperationSchema,
  response: bulkOperationSchema,
  handle: ({ context, params, body }) => undoBulkOperation(context, params.id, body.reason),
});
