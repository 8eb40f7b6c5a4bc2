import { z } from "zod";
import { changePasswordSchema, signedInSchema, signInSchema } from "@/lib/contracts/access/operators";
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
    path: "/api/auth/sign-out",
    operationId: "signOut",
    summary: "Sign out",
    permission: "public",
    response: z.object({}),
    handle: async ({ context, request }) => Reply.json({}, { "set-cookie": await signOut(context.services, request) }),
  }),
];
