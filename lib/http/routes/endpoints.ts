import { endpointRetrySchema } from "@/lib/contracts/deliveries";
import {
  changeEndpointSchema,
  createdEndpointSchema,
  createEndpointSchema,
  endpointDetailQuerySchema,
  endpointQuerySchema,
  endpointSchema,
} from "@/lib/contracts/endpoints";
import { publishedEventSchema, testEventSchema } from "@/lib/contracts/events";
import { idParamsSchema } from "@/lib/contracts/fields";
import { pageSchema } from "@/lib/contracts/pages";
import { retryEndpoint } from "@/lib/domain/deliveries/retry";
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
    summary: "Create an endpoint",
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
    summary: "List endpoints",
    permission: "read",
    query: endpointQuerySchema,
    response: pageSchema(endpointSchema),
    handle: ({ context, query }) => listEndpoints(context, query),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-endpoints/{id}",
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
    summary: "Change an endpoint",
    permission: "manage_endpoints",
    params: idParamsSchema,
    body: changeEndpointSchema,
    response: endpointSchema,
    handle: ({ context, params, body }) => changeEndpoint(context, params.id, body),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/webhook-endpoints/{id}",
    summary: "Delete an endpoint",
    permission: "manage_endpoints",
    params: idParamsSchema,
    handle: ({ context, params }) => deleteEndpoint(context, params.id),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/webhook-endpoints/{id}/test",
    summary: "Send a test event",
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
    summary: "Retry an endpoint's deliveries now",
    permission: "replay",
    params: idParamsSchema,
    response: endpointRetrySchema,
    handle: ({ context, params }) => retryEndpoint(context, params.id),
  }),
];
