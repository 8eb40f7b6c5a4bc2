import { idParamsSchema } from "@/lib/contracts/common/fields";
import { bulkOperationWithOutcomeSchema } from "@/lib/contracts/history/bulk-operations";
import { getBulkOperation } from "@/lib/domain/bulk-operations/read";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "getBulkOperation",
  summary: "Get a bulk operation",
  description: "With its outcome so far: how many deliveries arrived, how many failed, and why.",
  permission: "read",
  params: idParamsSchema,
  response: bulkOperationWithOutcomeSchema,
  handle: ({ context, params }) => getBulkOperation(context, params.id),
});
