import { createPortalSessionSchema, portalSessionSchema } from "@/lib/contracts/access/portal";
import { tenantParamsSchema } from "@/lib/contracts/access/tenants";
import { createPortalSession } from "@/lib/domain/portal/create-session";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "createPortalSession",
  summary: "Create a portal session",
  description: "Open the answer's `url` for the tenant's user, or send its `token` as a key.",
  example: { actor: "developer@example.com", expires_in_seconds: 3600 },
  permission: "manage_tenants",
  params: tenantParamsSchema,
  idempotencyKey: "accepted",
  body: createPortalSessionSchema,
  status: 201,
  response: portalSessionSchema,
  handle: ({ context, params, body }) => createPortalSession(context, params.id, body),
});
