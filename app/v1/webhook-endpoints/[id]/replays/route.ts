import { idParamsSchema } from "@/lib/contracts/common/fields";
import { pageQuerySchema, pageSchema } from "@/lib/contracts/common/pages";
import { bulkReplayPreviewSchema, bulkReplaySchema, startBulkReplaySchema } from "@/lib/contracts/history/replays";
import { listBulkReplays, previewBulkReplay, startBulkReplay } from "@/lib/domain/replays/range";
import { defineHandler } from "@/lib/http/handler";
import { Reply } from "@/lib/http/route";

export const POST = defineHandler({
  operationId: "startBulkReplay",
  summary: "Start a bulk replay",
  description:
    "Replays each event of a range whose latest delivery to this endpoint failed, and with `retries` makes the waiting ones due. Test events are left out. It needs an `Idempotency-Key`, except with `dry_run`, which only counts and answers 200.",
  example: { since: "2026-01-15T00:00:00Z", reason: "The receiver was down", dry_run: true },
  refusals: ["idempotency_key_required", "endpoint_inactive", "retry_cooldown"],
  permission: "replay",
  params: idParamsSchema,
  idempotencyKey: "accepted",
  body: startBulkReplaySchema,
  status: 202,
  response: bulkReplaySchema,
  otherResponse: { status: 200, type: "application/json", schema: bulkReplayPreviewSchema },
  handle: async ({ context, params, body }) => {
    if (!body.dry_run) return startBulkReplay(context, params.id, body);
    return Reply.json(await previewBulkReplay(context, params.id, body), {}, 200);
  },
});

export const GET = defineHandler({
  operationId: "listBulkReplays",
  summary: "List bulk replays",
  permission: "read",
  params: idParamsSchema,
  query: pageQuerySchema,
  response: pageSchema(bulkReplaySchema),
  handle: ({ context, params, query }) => listBulkReplays(context, params.id, query),
});
