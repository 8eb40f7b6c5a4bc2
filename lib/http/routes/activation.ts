import { activationChangeSchema, activationHistorySchema } from "@/lib/contracts/activation";
import { endpointSchema } from "@/lib/contracts/endpoints";
import { idParamsSchema } from "@/lib/contracts/fields";
import { pageQuerySchema } from "@/lib/contracts/pages";
import { activateEndpoint } from "@/lib/domain/activation/activate";
import { deactivateEndpoint } from "@/lib/domain/activation/deactivate";
import { listWindows } from "@/lib/domain/activation/history";
import { unscheduleEndpoint } from "@/lib/domain/activation/unschedule";
import { defineRoute } from "@/lib/http/route";

export const activationRoutes = [
  defineRoute({
    method: "POST",
    path: "/v1/webhook-endpoints/{id}/activate",
    summary: "Activate an endpoint, now or later",
    permission: "manage_endpoints",
    params: idParamsSchema,
    body: activationChangeSchema,
    response: endpointSchema,
    handle: ({ context, params, body }) => activateEndpoint(context, params.id, body),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/webhook-endpoints/{id}/deactivate",
    summary: "Deactivate an endpoint, now or later",
    permission: "manage_endpoints",
    params: idParamsSchema,
    body: activationChangeSchema,
    response: endpointSchema,
    handle: ({ context, params, body }) => deactivateEndpoint(context, params.id, body),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/webhook-endpoints/{id}/schedule",
    summary: "Cancel an endpoint's scheduled changes",
    permission: "manage_endpoints",
    params: idParamsSchema,
    response: endpointSchema,
    handle: ({ context, params }) => unscheduleEndpoint(context, params.id),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-endpoints/{id}/activation-windows",
    summary: "List activation windows",
    permission: "read",
    params: idParamsSchema,
    query: pageQuerySchema,
    response: activationHistorySchema,
    handle: ({ context, params, query }) => listWindows(context, params.id, query),
  }),
];
