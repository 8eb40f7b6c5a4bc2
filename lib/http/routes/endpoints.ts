import { endpointRetrySchema } from "@/lib/contracts/history/deliveries";
import {
  changeEndpointSchema,
  createdEndpointSchema,
  createEndpointSchema,
  endpointDetailQuerySchema,
  endpointQuerySchema,
  endpointSchema,
} from "@/lib/contracts/endpoints/endpoints";
import { publishedEventSchema, testEventSchema } from "@/lib/contracts/history/events";
import { idParamsSchema } from "@/lib/contracts/common/fields";
import { pageSchema } from "@/lib/contracts/common/pages";
import { retryEndpoint } from "@/lib/domain/deliveries/retry-endpoint";
import { changeEndpoint } from "@/lib/domain/endpoints/change";
import { createEndpoint } from "@/lib/domain/endpoints/create";
import { deleteEndpoint } from "@/lib/domain/endpoints/delete";
import { getEndpoint, getEndpointWithActivity } from "@/lib/domain/endpoints/get";
import { listEndpoints } from "@/lib/domain/endpoints/list";
import { sendTest } from "@/lib/domain/endpoints/send-test";
import { readPreferredWait } from "@/lib/http/read-request";
import { defineRoute } from "@/lib/http/route";

export const endpointRoutes = [
  defineRoute({
    method: "POST",
    path: "/v1/webhook-endpoints",
    operationId: "createEndpoint",
    summary: "Create an endpoint",
    description: "The answer holds the `secret` that its receiver verifies webhooks with. Saving it contacts nobody.",
    example: { tenant_id: "acme", url: "https://example.com/webhooks", event_types: ["invoice.*"] },
    permission: "manage_endpoints",
    idempotencyKey: "accepted",
    body: createEndpointSchema,
    status: 201,
    response: createdEndpointSchema,
    handle: ({ context, body }) => createEndpoint(context, body),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-endpoints",
    operationId: "listEndpoints",
    summary: "List endpoints",
    permission: "read",
    query: endpointQuerySchema,
    response: pageSchema(endpointSchema),
    handle: ({ context, query }) => listEndpoints(context, query),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-endpoints/{id}",
    operationId: "getEndpoint",
    summary: "Get an endpoint",
    permission: "read",
    params: idParamsSchema,
    query: endpointDetailQuerySchema,
    response: endpointSchema,
    handle: ({ context, params, query }) =>
      (query.include_activity ? getEndpointWithActivity : getEndpoint)(context, params.id),
  }),
  defineRoute({
    method: "PATCH",
    path: "/v1/webhook-endpoints/{id}",
    operationId: "updateEndpoint",
    summary: "Change an endpoint",
    description:
      "What is left out stays as it is, and null clears a field. A URL on another origin clears the headers and credentials, unless they are given again.",
    example: { event_types: ["invoice.*", "refund.created"] },
    permission: "manage_endpoints",
    params: idParamsSchema,
    body: changeEndpointSchema,
    response: endpointSchema,
    handle: ({ context, params, body }) => changeEndpoint(context, params.id, body),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/webhook-endpoints/{id}",
    operationId: "deleteEndpoint",
    summary: "Delete an endpoint",
    description: "Ends its pending deliveries and destroys its secrets. Its history stays.",
    permission: "manage_endpoints",
    params: idParamsSchema,
    handle: ({ context, params }) => deleteEndpoint(context, params.id),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/webhook-endpoints/{id}/test",
    operationId: "sendTestEvent",
    summary: "Send a test event",
    description: "Sends `webhook.test`, or the `type` given, to this endpoint alone, whatever its filters.",
    example: { type: "invoice.paid" },
    refusals: ["endpoint_inactive"],
    permission: "manage_endpoints",
    params: idParamsSchema,
    idempotencyKey: "accepted",
    waits: true,
    body: testEventSchema,
    status: 202,
    response: publishedEventSchema,
    handle: ({ context, params, body, request }) => sendTest(context, params.id, body, readPreferredWait(request)),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/webhook-endpoints/{id}/retry",
    operationId: "retryEndpointDeliveries",
    summary: "Retry its deliveries now",
    description: "Makes all of an endpoint's waiting retries due, at most once a minute.",
    refusals: ["endpoint_inactive", "retry_cooldown"],
    permission: "replay",
    params: idParamsSchema,
    response: endpointRetrySchema,
    handle: ({ context, params }) => retryEndpoint(context, params.id),
  }),
];
