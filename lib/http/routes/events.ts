import { attemptQuerySchema, attemptSchema } from "@/lib/contracts/history/deliveries";
import {
  erasePayloadSchema,
  eventDetailQuerySchema,
  eventDetailSchema,
  eventQuerySchema,
  eventSchema,
  publishBatchSchema,
  publishedBatchSchema,
  publishedEventSchema,
  publishSchema,
} from "@/lib/contracts/history/events";
import { idParamsSchema } from "@/lib/contracts/common/fields";
import { payloadSchema } from "@/lib/contracts/common/json-text";
import { pageSchema, searchFields } from "@/lib/contracts/common/pages";
import { listAttempts } from "@/lib/domain/attempts/list";
import { erasePayload } from "@/lib/domain/events/erase-payload";
import { getEvent, getPayload } from "@/lib/domain/events/get";
import { listEvents } from "@/lib/domain/events/list";
import { publishBatch, publishEvent } from "@/lib/domain/events/publish";
import { readPreferredWait } from "@/lib/http/read-request";
import { defineRoute, Reply } from "@/lib/http/route";

const EXAMPLE_EVENT = { tenant_id: "acme", type: "invoice.paid", payload: { invoice: "inv_1042", total: 10 } };

const publishing = {
  method: "POST",
  permission: "publish",
  publishes: true,
  waits: true,
  verbatim: ["payload"],
  idempotencyKey: "accepted",
  refusals: ["payload_too_large", "request_too_large"],
  status: 202,
} as const;

export const eventRoutes = [
  defineRoute({
    ...publishing,
    path: "/v1/webhook-events",
    operationId: "publishEvent",
    summary: "Publish an event",
    description:
      "Stores the event, with a delivery for each of the tenant's endpoints that selects it, and then answers. A new `tenant_id` creates its tenant.",
    example: EXAMPLE_EVENT,
    body: publishSchema,
    response: publishedEventSchema,
    handle: ({ context, body, request }) => publishEvent(context, body, readPreferredWait(request)),
  }),
  defineRoute({
    ...publishing,
    path: "/v1/webhook-events/batch",
    operationId: "publishEvents",
    summary: "Publish a batch",
    description: "All of the events are stored, or none. The answer lists them in the order given.",
    example: { events: [{ ...EXAMPLE_EVENT, idempotency_key: "inv_1042-paid" }] },
    body: publishBatchSchema,
    response: publishedBatchSchema,
    handle: async ({ context, body, request }) => ({
      data: await publishBatch(context, body.events, readPreferredWait(request)),
    }),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-events",
    operationId: "listEvents",
    summary: "List events",
    permission: "read",
    query: eventQuerySchema,
    response: pageSchema(eventSchema).extend(searchFields),
    handle: ({ context, query }) => listEvents(context, query),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-events/{id}",
    operationId: "getEvent",
    summary: "Get an event",
    description: "With its payload and its deliveries.",
    permission: "read",
    params: idParamsSchema,
    query: eventDetailQuerySchema,
    verbatim: ["payload"],
    response: eventDetailSchema,
    handle: ({ context, params, query }) => getEvent(context, params.id, query.include_payload),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-events/{id}/payload",
    operationId: "getEventPayload",
    summary: "Get an event's payload",
    description: "Byte for byte, as it was published.",
    refusals: ["payload_erased"],
    permission: "read",
    params: idParamsSchema,
    response: payloadSchema,
    handle: async ({ context, params }) =>
      new Reply(await getPayload(context, params.id), { "content-type": "application/json" }),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-events/{id}/attempts",
    operationId: "listEventAttempts",
    summary: "List an event's attempts",
    description: "Each request and its response. A delivery's next attempt is listed as `queued`.",
    permission: "read",
    params: idParamsSchema,
    query: attemptQuerySchema,
    response: pageSchema(attemptSchema),
    handle: ({ context, params, query }) => listAttempts(context, params.id, query),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/webhook-events/{id}/payload",
    operationId: "eraseEventPayload",
    summary: "Erase an event's payload",
    description:
      "Also erases the receivers' responses, which may quote it, and cancels its pending deliveries. It cannot be undone.",
    example: { reason: "The customer asked for erasure" },
    permission: "manage_tenants",
    params: idParamsSchema,
    body: erasePayloadSchema,
    handle: ({ context, params, body }) => erasePayload(context, params.id, body.reason),
  }),
];
