import {
  createdEndpointSchema,
  createEndpointSchema,
  endpointQuerySchema,
  endpointSchema,
} from "@/lib/contracts/endpoints";
import { idParamsSchema } from "@/lib/contracts/fields";
import { pageSchema } from "@/lib/contracts/pages";
import { createEndpoint } from "@/lib/domain/endpoints/create";
import { getEndpoint } from "@/lib/domain/endpoints/get";
import { listEndpoints } from "@/lib/domain/endpoints/list";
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
    response: endpointSchema,
    handle: ({ context, params }) => getEndpoint(context, params.id),
  }),
];
