import { redeemLinkSchema, signedInSchema } from "@/lib/contracts/access/operators";
import { browserMarkOf } from "@/lib/domain/operators/browser-mark";
import { redeemLink } from "@/lib/domain/operators/redeem-link";
import { defineHandler } from "@/lib/http/handler";
import { knownBrowserCookie } from "@/lib/http/known-browser";
import { Reply } from "@/lib/http/route";

export const POST = defineHandler({
  operationId: "redeemOperatorLink",
  summary: "Use a one-time link",
  description: "To join as an operator, or to choose a new password.",
  example: { token: "what follows # in the link", name: "Operator", password: "a password of your own" },
  refusals: ["link_expired"],
  permission: "public",
  body: redeemLinkSchema,
  response: signedInSchema,
  async handle({ context, body }) {
    const { email } = await redeemLink(context, body);
    const mark = await browserMarkOf(context.services, email);
    return Reply.json({ email }, { "set-cookie": knownBrowserCookie(context.services, mark) });
  },
});
