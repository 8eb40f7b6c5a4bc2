import { pageSchema, searchFields } from "@/lib/contracts/common/pages";
import { eventQuerySchema, eventSchema, publishedEventSchema, publishSchema } from "@/lib/contracts/history/events";
import { listEvents } from "@/lib/domain/events/list";
import { publishEvent } from "@/lib/domain/events/publish";
import { defineHandler } from "@/lib/http/handler";
import { EXAMPLE_EVENT, PUBLISHING } from "@/lib/http/publishing";
import { readPreferredWait } from "@/lib/http/read-request";

export const POST = defineHandler({
  ...PUBLISHING,
  operationId: "publishEvent",
  summary: "Publish an event",
  description:
    "Stores the event, with a delivery for each of the tenant's endpoints that selects it, and then answers. A new `tenant_id` creates its tenant.",
  example: EXAMPLE_EVENT,
  body: publishSchema,
  response: publishedEventSchema,
  handle: ({ context, body, request }) => publishEvent(context, body, readPreferredWait(request)),
});

export const GET = defineHandler({
  operationId: "listEvents",
  summary: "List events",
  permission: "read",
  query: eventQuerySchema,
  response: pageSchema(eventSchema).extend(searchFields),
  handle: ({ context, query }) => listEvents(context, query),
});
