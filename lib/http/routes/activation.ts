import { activationChangeSchema, activationHistorySchema } from "@/lib/contracts/endpoints/activation";
import { endpointSchema } from "@/lib/contracts/endpoints/endpoints";
import { idParamsSchema } from "@/lib/contracts/common/fields";
import { pageQuerySchema } from "@/lib/contracts/common/pages";
import { activateEndpoint } from "@/lib/domain/activation/activate";
import { deactivateEndpoint } from "@/lib/domain/activation/deactivate";
import { listWindows } from "@/lib/domain/activation/history";
import { unscheduleEndpoint } from "@/lib/domain/activation/unschedule";
import { defineRoute } from "@/lib/http/route";

export const activationRoutes = [
  defineRoute({
    method: "POST",
    path: "/v1/webhook-endpoints/{id}/activate",
    operationId: "activateEndpoint",
    summary: "Activate an endpoint",
    description:
      "Opens a window, now or `at` a later time. Held deliveries resume, and events that were skipped are not sent.",
    example: { reason: "Maintenance is over" },
    permission: "manage_endpoints",
    params: idParamsSchema,
    body: activationChangeSchema,
    response: endpointSchema,
    handle: ({ context, params, body }) => activateEndpoint(context, params.id, body),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/webhook-endpoints/{id}/deactivate",
    operationId: "deactivateEndpoint",
    summary: "Deactivate an endpoint",
    description:
      "Closes the window, now or `at` a later time. Pending deliveries become `held`, and new ones are `skipped`.",
    example: { reason: "Maintenance" },
    permission: "manage_endpoints",
    params: idParamsSchema,
    body: activationChangeSchema,
    response: endpointSchema,
    handle: ({ context, params, body }) => deactivateEndpoint(context, params.id, body),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/webhook-endpoints/{id}/schedule",
    operationId: "cancelActivationSchedule",
    summary: "Cancel scheduled changes",
    permission: "manage_endpoints",
    params: idParamsSchema,
    response: endpointSchema,
    handle: ({ context, params }) => unscheduleEndpoint(context, params.id),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-endpoints/{id}/activation-windows",
    operationId: "listActivationWindows",
    summary: "List activation windows",
    permission: "read",
    params: idParamsSchema,
    query: pageQuerySchema,
    response: activationHistorySchema,
    handle: ({ context, params, query }) => listWindows(context, params.id, query),
  }),
];
