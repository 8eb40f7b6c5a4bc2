import { z } from "zod";
import {
  changePasswordSchema,
  requestPasswordResetSchema,
  signedInSchema,
  signInSchema,
} from "@/lib/contracts/access/operators";
import { requestPasswordReset } from "@/lib/domain/operators/reset-password";
import { clientAddress } from "./client-address";
import { changeOwnPassword, signIn, signOut } from "./operator-sessions";
import { defineRoute, Reply } from "./route";

export const signInRoutes = [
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
    path: "/api/auth/change-password",
    operationId: "changePassword",
    summary: "Change your own password",
    description: "Needs an operator's session cookie. That session stays, and their others end.",
    example: { current_password: "a password of your own", new_password: "another password of your own" },
    refusals: ["unauthorized", "too_many_sign_ins"],
    permission: "public",
    body: changePasswordSchema,
    response: z.object({}),
    handle: async ({ context, body, request }) =>
      Reply.json({}, { "set-cookie": await changeOwnPassword(context, request, body) }),
  }),
  defineRoute({
    method: "POST",
    path: "/api/auth/request-password-reset",
    operationId: "requestPasswordReset",
    summary: "Ask for a password reset by mail",
    description: "Mails a one-time link if an operator has this address. The answer is the same if none has.",
    example: { email: "operator@example.com" },
    refusals: ["mail_not_configured", "too_many_sign_ins"],
    permission: "public",
    body: requestPasswordResetSchema,
    response: z.object({}),
    async handle({ context, body, request }) {
      await requestPasswordReset(context, body.email, clientAddress(request, context.services.settings.trustedProxies));
      return {};
    },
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
