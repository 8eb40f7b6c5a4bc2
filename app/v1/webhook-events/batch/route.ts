import { publishBatchSchema, publishedBatchSchema } from "@/lib/contracts/history/events";
import { publishBatch } from "@/lib/domain/events/publish";
import { defineHandler } from "@/lib/http/handler";
import { EXAMPLE_EVENT, PUBLISHING } from "@/lib/http/publishing";
import { readPreferredWait } from "@/lib/http/read-request";

export const POST = defineHandler({
  ...PUBLISHING,
  operationId: "publishEvents",
  summary: "Publish a batch",
  description: "All of the events are stored, or none. The answer lists them in the order given.",
  example: { events: [{ ...EXAMPLE_EVENT, idempotency_key: "inv_1042-paid" }] },
  body: publishBatchSchema,
  response: publishedBatchSchema,
  handle: async ({ context, body, request }) => ({
    data: await publishBatch(context, body.events, readPreferredWait(request)),
  }),
});
