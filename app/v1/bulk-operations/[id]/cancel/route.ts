import { idParamsSchema } from "@/lib/contracts/common/fields";
import { bulkOperationSchema } from "@/lib/contracts/history/bulk-operations";
import { cancelBulkOperation } from "@/lib/domain/bulk-operations/cancel";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "cancelBulkOperation",
  summary: "Stop a bulk operation",
  description: "What it has done stays done, and what it has queued still goes out.",
  permission: "replay",
  params: idParamsSchema,
  response: bulkOperationSchema,
  handle: ({ context, params }) => cancelBulkOperation(context, params.id),
});
