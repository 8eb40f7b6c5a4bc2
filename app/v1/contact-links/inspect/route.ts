import { contactLinkSchema } from "@/lib/contracts/access/contacts";
import { linkTokenSchema } from "@/lib/contracts/access/operators";
import { inspectContactLink } from "@/lib/domain/contacts/links";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "inspectContactLink",
  summary: "Describe a link from a mail",
  example: { token: "what follows # in the link" },
  refusals: ["link_expired"],
  permission: "public",
  body: linkTokenSchema,
  response: contactLinkSchema,
  handle: ({ context, body }) => inspectContactLink(context.services, body.token),
});
