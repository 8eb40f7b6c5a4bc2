import { deliveryQuerySchema, deliverySchema } from "@/lib/contracts/deliveries";
import { idParamsSchema } from "@/lib/contracts/fields";
import { pageSchema } from "@/lib/contracts/pages";
import { getDelivery } from "@/lib/domain/deliveries/get";
import { listDeliveries } from "@/lib/domain/deliveries/list";
import { defineRoute } from "@/lib/http/route";

export const deliveryRoutes = [
  defineRoute({
    method: "GET",
    path: "/v1/deliveries",
    summary: "List deliveries",
    permission: "read",
    query: deliveryQuerySchema,
    response: pageSchema(deliverySchema),
    handle: ({ context, query }) => listDeliveries(context, query),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/deliveries/{id}",
    summary: "Get a delivery",
    permission: "read",
    params: idParamsSchema,
    response: deliverySchema,
    handle: ({ context, params }) => getDelivery(context, params.id),
  }),
];
