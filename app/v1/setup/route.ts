import { setupSchema } from "@/lib/contracts/access/operators";
import { canSendMail } from "@/lib/domain/mail/queue";
import { needsOperator } from "@/lib/domain/operators/links";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "getSetup",
  summary: "Check the set-up",
  description: "Whether the first operator is still to be created.",
  permission: "public",
  response: setupSchema,
  handle: async ({ context: { services } }) => ({
    needs_operator: await needsOperator(services.db.prisma),
    sends_mail: await canSendMail(services.db.prisma, services),
  }),
});
