import { createdInvitationSchema, invitationSchema, inviteSchema } from "@/lib/contracts/access/operators";
import { pageQuerySchema, pageSchema } from "@/lib/contracts/common/pages";
import { inviteOperator, listInvitations } from "@/lib/domain/operators/invitations";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "createInvitation",
  summary: "Invite an operator",
  description:
    "The link is mailed if there is a mail server, in the language of `Accept-Language`. It is in the answer too.",
  example: { email: "operator@example.com", role: "support" },
  refusals: ["operator_exists"],
  permission: "manage_installation",
  idempotencyKey: "accepted",
  body: inviteSchema,
  status: 201,
  response: createdInvitationSchema,
  handle: ({ context, body }) => inviteOperator(context, body),
});

export const GET = defineHandler({
  operationId: "listInvitations",
  summary: "List open invitations",
  permission: "manage_installation",
  query: pageQuerySchema,
  response: pageSchema(invitationSchema),
  handle: ({ context, query }) => listInvitations(context, query),
});
