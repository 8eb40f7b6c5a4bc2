import { idParamsSchema } from "@/lib/contracts/common/fields";
import { eventDetailSchema } from "@/lib/contracts/history/events";
import { withdrawSchema } from "@/lib/contracts/history/withdrawals";
import { undoWithdrawal } from "@/lib/domain/withdrawals/withdraw-event";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "undoEventWithdrawal",
  summary: "Undo an event's withdrawal",
  description:
    "Lets it be replayed again, and sends nothing by itself. An event that is not withdrawn is left as it is.",
  example: { reason: "The amount was right after all" },
  permission: "manage_installation",
  params: idParamsSchema,
  body: withdrawSchema,
  response: eventDetailSchema,
  handle: ({ context, params, body }) => undoWithdrawal(context, params.id, body.reason),
});
