import {
  apiKeyQuerySchema,
  apiKeySchema,
  createApiKeySchema,
  createdApiKeySchema,
} from "@/lib/contracts/access/api-keys";
import { idParamsSchema } from "@/lib/contracts/common/fields";
import { pageSchema } from "@/lib/contracts/common/pages";
import { createApiKey } from "@/lib/domain/api-keys/create";
import { listApiKeys } from "@/lib/domain/api-keys/list";
import { revokeApiKey } from "@/lib/domain/api-keys/revoke";
import { defineRoute } from "@/lib/http/route";

export const apiKeyRoutes = [
  defineRoute({
    method: "POST",
    path: "/v1/api-keys",
    operationId: "createApiKey",
    summary: "Create an API key",
    description: "The key is shown only in this answer.",
    example: { name: "Billing service", scope: "publish" },
    permission: "manage_tenants",
    idempotencyKey: "accepted",
    body: createApiKeySchema,
    status: 201,
    response: createdApiKeySchema,
    handle: ({ context, body }) => createApiKey(context, body),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/api-keys",
    operationId: "listApiKeys",
    summary: "List API keys",
    permission: "manage_tenants",
    query: apiKeyQuerySchema,
    response: pageSchema(apiKeySchema),
    handle: ({ context, query }) => listApiKeys(context, query),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/api-keys/{id}",
    operationId: "revokeApiKey",
    summary: "Revoke an API key",
    description: "The portal links and invitations made with it end too. It also ends a portal session, given its id.",
    permission: "manage_tenants",
    params: idParamsSchema,
    handle: ({ context, params }) => revokeApiKey(context, params.id),
  }),
];
