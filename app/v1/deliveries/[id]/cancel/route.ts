import { idParamsSchema } from "@/lib/contracts/common/fields";
import { deliverySchema } from "@/lib/contracts/history/deliveries";
import { cancelDelivery } from "@/lib/domain/deliveries/cancel";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "cancelDelivery",
  summary: "Cancel a delivery",
  description: "An attempt in flight is not called back, and its success still counts.",
  refusals: ["delivery_not_pending"],
  permission: "replay",
  params: idParamsSchema,
  response: deliverySchema,
  handle: ({ context, params }) => cancelDelivery(context, params.id),
});
