import { idParamsSchema } from "@/lib/contracts/common/fields";
import { endpointSchema } from "@/lib/contracts/endpoints/endpoints";
import { unscheduleEndpoint } from "@/lib/domain/activation/unschedule";
import { defineHandler } from "@/lib/http/handler";

export const DELETE = defineHandler({
  operationId: "cancelActivationSchedule",
  summary: "Cancel scheduled changes",
  permission: "manage_endpoints",
  params: idParamsSchema,
  response: endpointSchema,
  handle: ({ context, params }) => unscheduleEndpoint(context, params.id),
});
