import { idParamsSchema } from "@/lib/contracts/common/fields";
import { endpointRetrySchema } from "@/lib/contracts/history/deliveries";
import { retryEndpoint } from "@/lib/domain/deliveries/retry-endpoint";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "retryEndpointDeliveries",
  summary: "Retry its deliveries now",
  description: "Makes all of an endpoint's waiting retries due, at most once a minute.",
  refusals: ["endpoint_inactive", "endpoint_paused", "retry_cooldown"],
  permission: "replay",
  params: idParamsSchema,
  response: endpointRetrySchema,
  handle: ({ context, params }) => retryEndpoint(context, params.id),
});
