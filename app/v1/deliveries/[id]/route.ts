import { idParamsSchema } from "@/lib/contracts/common/fields";
import { deliverySchema } from "@/lib/contracts/history/deliveries";
import { getDelivery } from "@/lib/domain/deliveries/get";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "getDelivery",
  summary: "Get a delivery",
  permission: "read",
  params: idParamsSchema,
  response: deliverySchema,
  handle: ({ context, params }) => getDelivery(context, params.id),
});
