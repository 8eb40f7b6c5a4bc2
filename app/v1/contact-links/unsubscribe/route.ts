import { usedContactLinkSchema } from "@/lib/contracts/access/contacts";
import { linkTokenSchema } from "@/lib/contracts/access/operators";
import { followContactLink } from "@/lib/domain/contacts/links";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "unsubscribeContact",
  summary: "Unsubscribe",
  example: { token: "what follows # in the link" },
  refusals: ["link_expired"],
  permission: "public",
  body: linkTokenSchema,
  response: usedContactLinkSchema,
  handle: ({ context, body }) => followContactLink(context, "unsubscribe", body.token),
});
