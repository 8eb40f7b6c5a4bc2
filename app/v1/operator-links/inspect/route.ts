import { linkTokenSchema, operatorLinkSchema } from "@/lib/contracts/access/operators";
import { findLink } from "@/lib/domain/operators/links";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "inspectOperatorLink",
  summary: "Describe a one-time link",
  example: { token: "what follows # in the link" },
  refusals: ["link_expired"],
  permission: "public",
  body: linkTokenSchema,
  response: operatorLinkSchema,
  handle: ({ context, body }) => findLink(context.services.db.prisma, body.token),
});
