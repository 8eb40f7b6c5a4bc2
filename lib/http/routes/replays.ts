import { deliverySchema } from "@/lib/contracts/history/deliveries";
import { idParamsSchema } from "@/lib/contracts/common/fields";
import { pageQuerySchema, pageSchema } from "@/lib/contracts/common/pages";
import {
  bulkReplayPreviewSchema,
  bulkReplaySchema,
  replayCheckQuerySchema,
  replayCheckSchema,
  replaySchema,
  startBulkReplaySchema,
} from "@/lib/contracts/history/replays";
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
    operationId: "replayEvent",
    summary: "Replay an event",
    description:
      "A new delivery to one endpoint: the same event id and body, the current URL and secret, and a full set of attempts.",
    example: { endpoint_id: "ep_01kdwx3m5ye4z9b6t2q8r7c0vn", reason: "The receiver lost it" },
    refusals: [
      "replay_window_expired",
      "endpoint_inactive",
      "outside_activation_window",
      "replay_pending_work",
      "backlog_full",
      "payload_erased",
      "replay_cooldown",
    ],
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
    operationId: "checkReplay",
    summary: "Check a replay",
    description: "Tells what would refuse it, and changes nothing.",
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
    operationId: "startBulkReplay",
    summary: "Start a bulk replay",
    description:
      "Replays each event of a range whose latest delivery to this endpoint failed. It needs an `Idempotency-Key`, except with `dry_run`, which only counts and answers 200.",
    example: { since: "2026-01-15T00:00:00Z", reason: "The receiver was down", dry_run: true },
    refusals: ["idempotency_key_required", "endpoint_inactive"],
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
    operationId: "listBulkReplays",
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
    operationId: "getBulkReplay",
    summary: "Get a bulk replay",
    permission: "read",
    params: idParamsSchema,
    response: bulkReplaySchema,
    handle: ({ context, params }) => getBulkReplay(context, params.id),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/bulk-replays/{id}/cancel",
    operationId: "cancelBulkReplay",
    summary: "Cancel a bulk replay",
    description: "What it has queued already still goes out.",
    permission: "replay",
    params: idParamsSchema,
    response: bulkReplaySchema,
    handle: ({ context, params }) => cancelBulkReplay(context, params.id),
  }),
];
