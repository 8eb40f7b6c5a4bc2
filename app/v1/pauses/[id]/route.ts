import { idParamsSchema } from "@/lib/contracts/common/fields";
import { endPause } from "@/lib/domain/pauses/resume";
import { defineHandler } from "@/lib/http/handler";

export const DELETE = defineHandler({
  operationId: "endPause",
  summary: "Resume deliveries",
  description:
    "Ends a pause, once the running bulk cancellations and withdrawals that concern it are done. What another one also covers stays held. A customer cannot end an operator's.",
  permission: "manage_endpoints",
  params: idParamsSchema,
  handle: ({ context, params }) => endPause(context, params.id),
});
