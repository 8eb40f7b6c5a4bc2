import { idParamsSchema } from "@/lib/contracts/fields";
import {
  changeOperatorSchema,
  createdInvitationSchema,
  invitationSchema,
  inviteSchema,
  operatorSchema,
} from "@/lib/contracts/operators";
import { pageQuerySchema, pageSchema } from "@/lib/contracts/pages";
import { inviteOperator, listInvitations, withdrawInvitation } from "@/lib/domain/operators/invitations";
import { changeOperator, listOperators, removeOperator } from "@/lib/domain/operators/manage";
import { defineRoute } from "@/lib/http/route";

export const operatorRoutes = [
  defineRoute({
    method: "GET",
    path: "/v1/operators",
    operationId: "listOperators",
    summary: "List operators",
    permission: "manage_installation",
    query: pageQuerySchema,
    response: pageSchema(operatorSchema),
    handle: ({ context, query }) => listOperators(context, query),
  }),
  defineRoute({
    method: "PATCH",
    path: "/v1/operators/{id}",
    operationId: "updateOperator",
    summary: "Change an operator's role",
    example: { role: "support" },
    refusals: ["last_admin"],
    permission: "manage_installation",
    params: idParamsSchema,
    body: changeOperatorSchema,
    response: operatorSchema,
    handle: ({ context, params, body }) => changeOperator(context, params.id, body.role),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/operators/{id}",
    operationId: "removeOperator",
    summary: "Remove an operator",
    refusals: ["last_admin"],
    permission: "manage_installation",
    params: idParamsSchema,
    handle: ({ context, params }) => removeOperator(context, params.id),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/operator-invitations",
    operationId: "createInvitation",
    summary: "Invite an operator",
    description: "Chasqui sends no mail: pass on the link in the answer.",
    example: { email: "operator@example.com", role: "support" },
    refusals: ["operator_exists"],
    permission: "manage_installation",
    idempotencyKey: "accepted",
    body: inviteSchema,
    status: 201,
    response: createdInvitationSchema,
    handle: ({ context, body }) => inviteOperator(context, body),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/operator-invitations",
    operationId: "listInvitations",
    summary: "List open invitations",
    permission: "manage_installation",
    query: pageQuerySchema,
    response: pageSchema(invitationSchema),
    handle: ({ context, query }) => listInvitations(context, query),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/operator-invitations/{id}",
    operationId: "withdrawInvitation",
    summary: "Withdraw an invitation",
    permission: "manage_installation",
    params: idParamsSchema,
    handle: ({ context, params }) => withdrawInvitation(context, params.id),
  }),
];
