import { deliverySchema } from "@/lib/contracts/deliveries";
import { idParamsSchema } from "@/lib/contracts/fields";
import { pageQuerySchema, pageSchema } from "@/lib/contracts/pages";
import {
  bulkReplayPreviewSchema,
  bulkReplaySchema,
  replayCheckQuerySchema,
  replayCheckSchema,
  replaySchema,
  startBulkReplaySchema,
} from "@/lib/contracts/replays";
import { cancelBulkReplay } from "@/lib/domain/replays/cancel-bulk";
import { getBulkReplay, listBulkReplays } from "@/lib/domain/replays/read-bulk";
import { checkReplay, replayEvent } from "@/lib/domain/replays/replay";
import { previewBulkReplay, startBulkReplay } from "@/lib/domain/replays/start-bulk";
import { describeProblem } from "@/lib/http/respond";
import { defineRoute, Reply } from "@/lib/http/route";

export const replayRoutes = [
  defineRoute({
    method: "POST",
    path: "/v1/webhook-events/{id}/replays",
    summary: "Replay an event, to one endpoint",
    permission: "replay",
    params: idParamsSchema,
    idempotencyKey: "required",
    body: replaySchema,
    status: 202,
    response: deliverySchema,
    handle: ({ context, params, body }) => replayEvent(context, params.id, body),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-events/{id}/replay-check",
    summary: "Check a replay, without making it",
    permission: "read",
    params: idParamsSchema,
    query: replayCheckQuerySchema,
    response: replayCheckSchema,
    handle: async ({ context, params, query }) => {
      const { outsideWindow, refusal } = await checkReplay(context, params.id, query.endpoint_id);
      return {
        outside_window: outsideWindow,
        refusal: refusal && {
          code: refusal.code,
          detail: describeProblem(context.locale, refusal).detail,
          retry_after_seconds: refusal.extra.retryAfterSeconds ?? null,
        },
      };
    },
  }),
  defineRoute({
    method: "POST",
    path: "/v1/webhook-endpoints/{id}/replays",
    summary: "Start a bulk replay, or preview one",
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
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-endpoints/{id}/replays",
    summary: "List bulk replays",
    permission: "read",
    params: idParamsSchema,
    query: pageQuerySchema,
    response: pageSchema(bulkReplaySchema),
    handle: ({ context, params, query }) => listBulkReplays(context, params.id, query),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/bulk-replays/{id}",
    summary: "Get a bulk replay",
    permission: "read",
    params: idParamsSchema,
    response: bulkReplaySchema,
    handle: ({ context, params }) => getBulkReplay(context, params.id),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/bulk-replays/{id}/cancel",
    summary: "Cancel a bulk replay",
    permission: "replay",
    params: idParamsSchema,
    response: bulkReplaySchema,
    handle: ({ context, params }) => cancelBulkReplay(context, params.id),
  }),
];
