import { pageSchema } from "@/lib/contracts/common/pages";
import { createPauseSchema, pauseQuerySchema, pauseSchema } from "@/lib/contracts/endpoints/pauses";
import { listPauses } from "@/lib/domain/pauses/list";
import { createPause } from "@/lib/domain/pauses/pause";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "createPause",
  summary: "Pause deliveries",
  description:
    "Once it returns, no request begins for the endpoint, the tenant or, with neither id, anyone. Publishes are accepted, and their deliveries are `held`. A tenant also takes `manage_tenants`, and the installation `manage_installation`.",
  example: { reason: "Maintenance", tenant_id: "acme" },
  refusals: ["upgrade_unfinished"],
  permission: "manage_endpoints",
  idempotencyKey: "accepted",
  body: createPauseSchema,
  status: 201,
  response: pauseSchema,
  handle: ({ context, body }) => createPause(context, body),
});

export const GET = defineHandler({
  operationId: "listPauses",
  summary: "List pauses",
  description: "Those in force: operators' before customers', the widest first, and then the newest.",
  permission: "read",
  query: pauseQuerySchema,
  response: pageSchema(pauseSchema),
  handle: ({ context, query }) => listPauses(context, query),
});
