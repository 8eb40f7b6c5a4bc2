import { idParamsSchema } from "@/lib/contracts/common/fields";
import { rotateSecretSchema, secretSchema } from "@/lib/contracts/endpoints/secrets";
import { revealSecret } from "@/lib/domain/secrets/reveal";
import { rotateSecret } from "@/lib/domain/secrets/rotate";
import { defineRoute } from "@/lib/http/route";

export const secretRoutes = [
  defineRoute({
    method: "GET",
    path: "/v1/webhook-endpoints/{id}/secret",
    operationId: "revealSecret",
    summary: "Reveal an endpoint's secret",
    description: "Each call is recorded in the audit log.",
    permission: "manage_endpoints",
    params: idParamsSchema,
    response: secretSchema,
    handle: ({ context, params }) => revealSecret(context, params.id),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/webhook-endpoints/{id}/secret/rotate",
    operationId: "rotateSecret",
    summary: "Rotate an endpoint's secret",
    description: "An overlap of 0 revokes every older secret at once.",
    example: { overlap_seconds: 3600 },
    refusals: ["too_many_secrets"],
    permission: "manage_endpoints",
    params: idParamsSchema,
    idempotencyKey: "accepted",
    body: rotateSecretSchema,
    response: secretSchema,
    handle: ({ context, params, body }) => rotateSecret(context, params.id, body),
  }),
];
