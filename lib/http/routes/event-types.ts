import {
  catalogueEntrySchema,
  changeEventTypeSchema,
  createEventTypeSchema,
  eventTypeParamsSchema,
  eventTypeQuerySchema,
} from "@/lib/contracts/history/event-types";
import { pageSchema } from "@/lib/contracts/common/pages";
import { getEventType, listEventTypes } from "@/lib/domain/event-types/read";
import { changeEventType, createEventType, deleteEventType } from "@/lib/domain/event-types/write";
import { defineRoute } from "@/lib/http/route";

export const eventTypeRoutes = [
  defineRoute({
    method: "GET",
    path: "/v1/event-types",
    operationId: "listEventTypes",
    summary: "List event types",
    description: "By name. Types that were only published are listed too.",
    permission: "read",
    query: eventTypeQuerySchema,
    verbatim: ["schema", "example"],
    response: pageSchema(catalogueEntrySchema),
    handle: ({ context, query }) => listEventTypes(context, query),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/event-types",
    operationId: "createEventType",
    summary: "Declare an event type",
    example: { name: "invoice.paid", description: "An invoice was paid in full.", example: { total: 10 } },
    refusals: ["event_type_exists"],
    permission: "manage_installation",
    idempotencyKey: "accepted",
    verbatim: ["schema", "example"],
    body: createEventTypeSchema,
    status: 201,
    response: catalogueEntrySchema,
    handle: ({ context, body }) => createEventType(context, body),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/event-types/{name}",
    operationId: "getEventType",
    summary: "Get an event type",
    permission: "read",
    params: eventTypeParamsSchema,
    verbatim: ["schema", "example"],
    response: catalogueEntrySchema,
    handle: ({ context, params }) => getEventType(context, params.name),
  }),
  defineRoute({
    method: "PATCH",
    path: "/v1/event-types/{name}",
    operationId: "updateEventType",
    summary: "Change an event type",
    example: { description: "An invoice was paid in full." },
    permission: "manage_installation",
    params: eventTypeParamsSchema,
    verbatim: ["schema", "example"],
    body: changeEventTypeSchema,
    response: catalogueEntrySchema,
    handle: ({ context, params, body }) => changeEventType(context, params.name, body),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/event-types/{name}",
    operationId: "deleteEventType",
    summary: "Delete an event type",
    permission: "manage_installation",
    params: eventTypeParamsSchema,
    handle: ({ context, params }) => deleteEventType(context, params.name),
  }),
];
