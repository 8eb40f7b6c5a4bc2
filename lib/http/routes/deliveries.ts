import { z } from "zod";
import { deliveryQuerySchema, deliverySchema } from "@/lib/contracts/history/deliveries";
import { idParamsSchema } from "@/lib/contracts/common/fields";
import { pageSchema, searchFields } from "@/lib/contracts/common/pages";
import { cancelDelivery } from "@/lib/domain/deliveries/cancel";
import { exportDeliveries } from "@/lib/domain/deliveries/export";
import { getDelivery } from "@/lib/domain/deliveries/get";
import { listDeliveries } from "@/lib/domain/deliveries/list";
import { retryDelivery } from "@/lib/domain/deliveries/retry";
import { prefersCsv } from "@/lib/http/read-request";
import { defineRoute, Reply } from "@/lib/http/route";

export const deliveryRoutes = [
  defineRoute({
    method: "GET",
    path: "/v1/deliveries",
    operationId: "listDeliveries",
    summary: "List deliveries",
    description: "`Accept: text/csv`, or `format=csv`, streams every match as CSV.",
    permission: "read",
    query: deliveryQuerySchema,
    response: pageSchema(deliverySchema).extend(searchFields),
    otherResponse: { status: 200, type: "text/csv", schema: z.string().describe("Every match, whatever the limit.") },
    async handle({ context, query, request }) {
      if (query.format ? query.format === "json" : !prefersCsv(request)) return listDeliveries(context, query);
      return new Reply(await exportDeliveries(context, query), {
        "content-type": "text/csv; charset=utf-8",
        "content-disposition": 'attachment; filename="deliveries.csv"',
      });
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/deliveries/{id}",
    operationId: "getDelivery",
    summary: "Get a delivery",
    permission: "read",
    params: idParamsSchema,
    response: deliverySchema,
    handle: ({ context, params }) => getDelivery(context, params.id),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/deliveries/{id}/retry",
    operationId: "retryDelivery",
    summary: "Retry a delivery now",
    description: "Makes a waiting retry due, at most once a minute. To send one that has ended, replay its event.",
    refusals: ["delivery_not_pending", "endpoint_inactive", "retry_cooldown"],
    permission: "replay",
    params: idParamsSchema,
    response: deliverySchema,
    handle: ({ context, params }) => retryDelivery(context, params.id),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/deliveries/{id}/cancel",
    operationId: "cancelDelivery",
    summary: "Cancel a delivery",
    description: "An attempt in flight is not called back, and its success still counts.",
    refusals: ["delivery_not_pending"],
    permission: "replay",
    params: idParamsSchema,
    response: deliverySchema,
    handle: ({ context, params }) => cancelDelivery(context, params.id),
  }),
];
