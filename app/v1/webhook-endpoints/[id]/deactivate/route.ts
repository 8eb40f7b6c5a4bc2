import { idParamsSchema } from "@/lib/contracts/common/fields";
import { deactivationSchema } from "@/lib/contracts/endpoints/activation";
import { endpointSchema } from "@/lib/contracts/endpoints/endpoints";
import { deactivateEndpoint } from "@/lib/domain/activation/deactivate";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "deactivateEndpoint",
  summary: "Deactivate an endpoint",
  description:
    "Closes the window, now or `at` a later time, for good or `until` another. Pending deliveries become `held`, and new ones are `skipped`.",
  example: { reason: "Maintenance" },
  permission: "manage_endpoints",
  params: idParamsSchema,
  body: deactivationSchema,
  response: endpointSchema,
  handle: ({ context, params, body }) => deactivateEndpoint(context, params.id, body),
});
