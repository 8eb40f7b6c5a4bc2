import { rotateInSchema } from "@/lib/contracts/svix/endpoints";
import { endpointParamsSchema } from "@/lib/contracts/svix/fields";
import { revealSecret } from "@/lib/domain/secrets/reveal";
import { rotateSecret } from "@/lib/domain/secrets/rotate";
import { endpointIdOf } from "./resolve";
import { svixRoute } from "./route";

export const secretRoutes = [
  svixRoute({
    method: "GET",
    path: "/app/{app_id}/endpoint/{endpoint_id}/secret",
    summary: "endpoint.getSecret",
    permission: "manage_endpoints",
    params: endpointParamsSchema,
    async handle({ context, params }) {
      const { secret } = await revealSecret(context, await endpointIdOf(context, params));
      return { key: secret };
    },
  }),
  svixRoute({
    method: "POST",
    path: "/app/{app_id}/endpoint/{endpoint_id}/secret/rotate",
    summary: "endpoint.rotateSecret",
    permission: "manage_endpoints",
    idempotencyKey: "accepted",
    params: endpointParamsSchema,
    body: rotateInSchema,
    async handle({ context, params, body }) {
      const input = { secret: body.key, overlap_seconds: body.gracePeriodSeconds };
      const { secret } = await rotateSecret(context, await endpointIdOf(context, params), input);
      return { key: secret };
    },
  }),
];
