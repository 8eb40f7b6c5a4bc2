import { changeOperatorSchema, operatorSchema, removeOperatorQuerySchema } from "@/lib/contracts/access/operators";
import { idParamsSchema } from "@/lib/contracts/common/fields";
import { changeOperator, removeOperator } from "@/lib/domain/operators/manage";
import { defineHandler } from "@/lib/http/handler";

export const PATCH = defineHandler({
  operationId: "updateOperator",
  summary: "Change an operator's role",
  description: "Any role but `admin` ends the portal links and invitations that they made.",
  example: { role: "support" },
  refusals: ["last_admin"],
  permission: "manage_installation",
  params: idParamsSchema,
  body: changeOperatorSchema,
  response: operatorSchema,
  handle: ({ context, params, body }) => changeOperator(context, params.id, body),
});

export const DELETE = defineHandler({
  operationId: "removeOperator",
  summary: "Remove an operator",
  description: "It ends their sessions, and the portal links and invitations that they made.",
  refusals: ["last_admin"],
  permission: "manage_installation",
  params: idParamsSchema,
  query: removeOperatorQuerySchema,
  handle: ({ context, params, query }) => removeOperator(context, params.id, query.revoke_keys),
});
