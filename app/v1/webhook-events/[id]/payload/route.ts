import { idParamsSchema } from "@/lib/contracts/common/fields";
import { payloadSchema } from "@/lib/contracts/common/json-text";
import { erasePayloadSchema } from "@/lib/contracts/history/events";
import { erasePayload } from "@/lib/domain/events/erase-payload";
import { getPayload } from "@/lib/domain/events/get";
import { defineHandler } from "@/lib/http/handler";
import { Reply } from "@/lib/http/route";

export const GET = defineHandler({
  operationId: "getEventPayload",
  summary: "Get an event's payload",
  description: "Byte for byte, as it was published.",
  refusals: ["payload_erased"],
  permission: "read",
  params: idParamsSchema,
  response: payloadSchema,
  handle: async ({ context, params }) =>
    new Reply(await getPayload(context, params.id), { "content-type": "application/json" }),
});

export const DELETE = defineHandler({
  operationId: "eraseEventPayload",
  summary: "Erase an event's payload",
  description:
    "Also erases the receivers' responses, which may quote it, and cancels its pending deliveries. It cannot be undone.",
  example: { reason: "The customer asked for erasure" },
  permission: "manage_tenants",
  params: idParamsSchema,
  body: erasePayloadSchema,
  handle: ({ context, params, body }) => erasePayload(context, params.id, body.reason),
});
