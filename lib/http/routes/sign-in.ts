import { z } from "zod";
import {
  linkTokenSchema,
  operatorLinkSchema,
  redeemLinkSchema,
  setupSchema,
  signedInSchema,
  signInSchema,
} from "@/lib/contracts/access/operators";
import { browserMarkOf } from "@/lib/domain/operators/browser-mark";
import { findLink, needsOperator } from "@/lib/domain/operators/links";
import { redeemLink } from "@/lib/domain/operators/redeem-link";
import { knownBrowserCookie } from "@/lib/http/known-browser";
import { signIn, signOut } from "@/lib/http/operator-sessions";
import { defineRoute, Reply } from "@/lib/http/route";

export const signInRoutes = [
  defineRoute({
    method: "GET",
    path: "/v1/setup",
    operationId: "getSetup",
    summary: "Check the set-up",
    description: "Whether the first operator is still to be created.",
    permission: "public",
    response: setupSchema,
    handle: async ({ context }) => ({ needs_operator: await needsOperator(context.services.db.prisma) }),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/operator-links/inspect",
    operationId: "inspectOperatorLink",
    summary: "Describe a one-time link",
    example: { token: "what follows # in the link" },
    refusals: ["link_expired"],
    permission: "public",
    body: linkTokenSchema,
    response: operatorLinkSchema,
    handle: ({ context, body }) => findLink(context.services.db.prisma, body.token),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/operator-links/redeem",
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
  }),
  defineRoute({
    method: "POST",
    path: "/api/auth/sign-in/email",
    operationId: "signIn",
    summary: "Sign in",
    description: "Sets an operator's session cookie.",
    example: { email: "operator@example.com", password: "a password of your own" },
    refusals: ["wrong_credentials", "too_many_sign_ins"],
    permission: "public",
    body: signInSchema,
    response: signedInSchema,
    handle: async ({ context, body, request }) =>
      Reply.json({ email: body.email }, { "set-cookie": await signIn(context.services, request, body) }),
  }),
  defineRoute({
    method: "POST",
    path: "/api/auth/sign-out",
    operationId: "signOut",
    summary: "Sign out",
    permission: "public",
    response: z.object({}),
    handle: async ({ context, request }) => Reply.json({}, { "set-cookie": await signOut(context.services, request) }),
  }),
];
