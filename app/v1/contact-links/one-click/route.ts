import { usedContactLinkSchema } from "@/lib/contracts/access/contacts";
import { linkTokenSchema } from "@/lib/contracts/access/operators";
import { followContactLink } from "@/lib/domain/contacts/links";
import { linkPageUrl } from "@/lib/domain/contacts/urls";
import { defineHandler } from "@/lib/http/handler";
import { Reply } from "@/lib/http/route";

export const POST = defineHandler({
  operationId: "unsubscribeInOneClick",
  summary: "Unsubscribe in one click",
  description: "The address in a mail's `List-Unsubscribe` header, for mail providers (RFC 8058). The body is ignored.",
  refusals: ["link_expired", "invalid_request"],
  permission: "public",
  query: linkTokenSchema,
  response: usedContactLinkSchema,
  handle: ({ context, query }) => followContactLink(context, "unsubscribe", query.token),
});

export const GET = defineHandler({
  operationId: "openUnsubscribePage",
  summary: "Go to the page for unsubscribing",
  description: "For a mail program that opens `List-Unsubscribe` in a browser. It changes nothing.",
  refusals: ["invalid_request"],
  permission: "public",
  query: linkTokenSchema,
  status: 303,
  handle: ({ context, query }) =>
    Promise.resolve(new Reply("", { location: linkPageUrl(context.services.settings, "unsubscribe", query.token) })),
});
