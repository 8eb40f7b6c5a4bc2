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
    summary: "List operators",
    permission: "manage_installation",
    query: pageQuerySchema,
    response: pageSchema(operatorSchema),
    handle: ({ context, query }) => listOperators(context, query),
  }),
  defineRoute({
    method: "PATCH",
    path: "/v1/operators/{id}",
    summary: "Change an operator's role",
    permission: "manage_installation",
    params: idParamsSchema,
    body: changeOperatorSchema,
    response: operatorSchema,
    handle: ({ context, params, body }) => changeOperator(context, params.id, body.role),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/operators/{id}",
    summary: "Remove an operator",
    permission: "manage_installation",
    params: idParamsSchema,
    handle: ({ context, params }) => removeOperator(context, params.id),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/operator-invitations",
    summary: "Invite an operator",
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
    summary: "List open invitations",
    permission: "manage_installation",
    query: pageQuerySchema,
    response: pageSchema(invitationSchema),
    handle: ({ context, query }) => listInvitations(context, query),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/operator-invitations/{id}",
    summary: "Withdraw an invitation",
    permission: "manage_installation",
    params: idParamsSchema,
    handle: ({ context, params }) => withdrawInvitation(context, params.id),
  }),
];
