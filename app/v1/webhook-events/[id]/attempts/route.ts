import { idParamsSchema } from "@/lib/contracts/common/fields";
import { pageSchema } from "@/lib/contracts/common/pages";
import { attemptQuerySchema, attemptSchema } from "@/lib/contracts/history/deliveries";
import { listAttempts } from "@/lib/domain/attempts/list";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "listEventAttempts",
  summary: "List an event's attempts",
  description: "Each request and its response. A delivery's next attempt is listed as `queued`.",
  permission: "read",
  params: idParamsSchema,
  query: attemptQuerySchema,
  response: pageSchema(attemptSchema),
  handle: ({ context, params, query }) => listAttempts(context, params.id, query),
});
