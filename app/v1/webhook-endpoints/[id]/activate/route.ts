import { idParamsSchema } from "@/lib/contracts/common/fields";
import { activationChangeSchema } from "@/lib/contracts/endpoints/activation";
import { endpointSchema } from "@/lib/contracts/endpoints/endpoints";
import { activateEndpoint } from "@/lib/domain/activation/activate";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "activateEndpoint",
  summary: "Activate an endpoint",
  description:
    "Opens a window, now or `at` a later time. Held deliveries resume, and events that were skipped are not sent.",
  example: { reason: "Maintenance is over" },
  permission: "manage_endpoints",
  params: idParamsSchema,
  body: activationChangeSchema,
  response: endpointSchema,
  handle: ({ context, params, body }) => activateEndpoint(context, params.id, body),
});
