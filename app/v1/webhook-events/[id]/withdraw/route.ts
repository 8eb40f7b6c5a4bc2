import { idParamsSchema } from "@/lib/contracts/common/fields";
import { eventDetailSchema } from "@/lib/contracts/history/events";
import { withdrawSchema } from "@/lib/contracts/history/withdrawals";
import { withdrawEvent } from "@/lib/domain/withdrawals/withdraw-event";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "withdrawEvent",
  summary: "Withdraw an event",
  description:
    "Cancels its pending deliveries, and bars every replay until an admin undoes it. An attempt in flight is not called back, " +
    "but is not tried again. A repeat changes nothing.",
  example: { reason: "The amount is wrong" },
  permission: "withdraw",
  params: idParamsSchema,
  body: withdrawSchema,
  response: eventDetailSchema,
  handle: ({ context, params, body }) => withdrawEvent(context, params.id, body.reason),
});
