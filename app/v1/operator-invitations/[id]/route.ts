import { idParamsSchema } from "@/lib/contracts/common/fields";
import { withdrawInvitation } from "@/lib/domain/operators/invitations";
import { defineHandler } from "@/lib/http/handler";

export const DELETE = defineHandler({
  operationId: "withdrawInvitation",
  summary: "Withdraw an invitation",
  permission: "manage_installation",
  params: idParamsSchema,
  handle: ({ context, params }) => withdrawInvitation(context, params.id),
});
