import { idParamsSchema } from "@/lib/contracts/common/fields";
import { unscheduleQuerySchema } from "@/lib/contracts/endpoints/activation";
import { endpointSchema } from "@/lib/contracts/endpoints/endpoints";
import { unscheduleEndpoint } from "@/lib/domain/activation/unschedule";
import { defineHandler } from "@/lib/http/handler";

export const DELETE = defineHandler({
  operationId: "cancelActivationSchedule",
  summary: "Cancel scheduled changes",
  description:
    "Calls off all of them, or the one `at` a time. The change that would have undone that one goes with it.",
  permission: "manage_endpoints",
  params: idParamsSchema,
  query: unscheduleQuerySchema,
  response: endpointSchema,
  handle: ({ context, params, query }) => unscheduleEndpoint(context, params.id, query.at),
});
