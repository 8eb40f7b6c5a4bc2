import { attemptQuerySchema, attemptSchema } from "@/lib/contracts/deliveries";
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
} from "@/lib/contracts/events";
import { idParamsSchema } from "@/lib/contracts/fields";
import { payloadSchema } from "@/lib/contracts/json-text";
import { pageSchema, searchFields } from "@/lib/contracts/pages";
import { listAttempts } from "@/lib/domain/attempts/list";
import { erasePayload } from "@/lib/domain/events/erase-payload";
import { getEvent, getPayload } from "@/lib/domain/events/get";
import { listEvents } from "@/lib/domain/events/list";
import { publishBatch, publishEvent } from "@/lib/domain/events/publish";
import { readPreferredWait } from "@/lib/http/read-request";
import { defineRoute, Reply } from "@/lib/http/route";

const publishing = {
  method: "POST",
  permission: "publish",
  publishes: true,
  waits: true,
  verbatim: ["payload"],
  idempotencyKey: "accepted",
  status: 202,
} as const;

export const eventRoutes = [
  defineRoute({
    ...publishing,
    path: "/v1/webhook-events",
    summary: "Publish an event",
    body: publishSchema,
    response: publishedEventSchema,
    handle: ({ context, body, request }) => publishEvent(context, body, readPreferredWait(request)),
  }),
  defineRoute({
    ...publishing,
    path: "/v1/webhook-events/batch",
    summary: "Publish several events, all or none",
    body: publishBatchSchema,
    response: publishedBatchSchema,
    handle: async ({ context, body, request }) => ({
      data: await publishBatch(context, body.events, readPreferredWait(request)),
    }),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-events",
    summary: "List events",
    permission: "read",
    query: eventQuerySchema,
    response: pageSchema(eventSchema).extend(searchFields),
    handle: ({ context, query }) => listEvents(context, query),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-events/{id}",
    summary: "Get an event, with its deliveries",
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
    summary: "Get an event's payload, byte for byte",
    permission: "read",
    params: idParamsSchema,
    response: payloadSchema,
    handle: async ({ context, params }) =>
      new Reply(await getPayload(context, params.id), { "content-type": "application/json" }),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/webhook-events/{id}/attempts",
    summary: "List an event's attempts",
    permission: "read",
    params: idParamsSchema,
    query: attemptQuerySchema,
    response: pageSchema(attemptSchema),
    handle: ({ context, params, query }) => listAttempts(context, params.id, query),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/webhook-events/{id}/payload",
    summary: "Erase an event's payload",
    permission: "manage_tenants",
    params: idParamsSchema,
    body: erasePayloadSchema,
    handle: ({ context, params, body }) => erasePayload(context, params.id, body.reason),
  }),
];
