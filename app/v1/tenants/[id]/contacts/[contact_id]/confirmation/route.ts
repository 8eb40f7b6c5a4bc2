import { contactParamsSchema, contactSchema } from "@/lib/contracts/access/contacts";
import { resendConfirmation } from "@/lib/domain/contacts/confirmation";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "resendConfirmation",
  summary: "Ask a contact to confirm",
  description: "Mails a new link to one who is pending or has unsubscribed. A confirmed contact is sent nothing.",
  refusals: ["mail_not_configured", "too_many_confirmations"],
  permission: "manage_endpoints",
  params: contactParamsSchema,
  response: contactSchema,
  handle: ({ context, params }) => resendConfirmation(context, params),
});
