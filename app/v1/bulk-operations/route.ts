import { pageSchema } from "@/lib/contracts/common/pages";
import {
  bulkOperationPreviewSchema,
  bulkOperationQuerySchema,
  bulkOperationSchema,
  startBulkOperationSchema,
} from "@/lib/contracts/history/bulk-operations";
import { previewBulkOperation } from "@/lib/domain/bulk-operations/preview";
import { listBulkOperations } from "@/lib/domain/bulk-operations/read";
import { startBulkOperation } from "@/lib/domain/bulk-operations/start";
import { defineHandler } from "@/lib/http/handler";
import { Reply } from "@/lib/http/route";

export const POST = defineHandler({
  operationId: "startBulkOperation",
  summary: "Start a bulk operation",
  description:
    "Retries, cancels or replays the deliveries that a filter matches now, or withdraws their events, which is for operators alone. It needs an `Idempotency-Key`, except with `dry_run`, which only counts and answers 200.",
  example: { action: "replay", filter: { unresolved: true }, reason: "Our network was down", dry_run: true },
  refusals: ["idempotency_key_required"],
  permission: "replay",
  idempotencyKey: "accepted",
  body: startBulkOperationSchema,
  status: 202,
  response: bulkOperationSchema,
  otherResponse: { status: 200, type: "application/json", schema: bulkOperationPreviewSchema },
  handle: async ({ context, body }) => {
    if (!body.dry_run) return startBulkOperation(context, body);
    return Reply.json(await previewBulkOperation(context, body), {}, 200);
  },
});

export const GET = defineHandler({
  operationId: "listBulkOperations",
  summary: "List bulk operations",
  permission: "read",
  query: bulkOperationQuerySchema,
  response: pageSchema(bulkOperationSchema),
  handle: ({ context, query }) => listBulkOperations(context, query),
});
