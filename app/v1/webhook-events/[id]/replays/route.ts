import { idParamsSchema } from "@/lib/contracts/common/fields";
import { deliverySchema } from "@/lib/contracts/history/deliveries";
import { replaySchema } from "@/lib/contracts/history/replays";
import { replayEvent } from "@/lib/domain/replays/replay";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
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
});
