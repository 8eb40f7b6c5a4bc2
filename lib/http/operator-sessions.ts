import type { IncomingMessage } from "node:http";
import { isAPIError } from "better-auth/api";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { betterAuth } from "better-auth/minimal";
import type { Operator, SignInInput } from "@/lib/contracts/operators";
import { Problem } from "@/lib/contracts/problems";
import { limitingSignIns } from "@/lib/domain/operators/sign-in-limit";
import { sharedPerProcess, type Services } from "@/lib/platform/services";

const SESSION_SECONDS = 14 * 24 * 3600;

/** None of better-auth's own routes is served, so there is no sign-up: the route table calls the three functions here. */
const authOf = sharedPerProcess(({ db, settings, log }) =>
  betterAuth({
    baseURL: settings.publicUrl,
    secret: settings.secretKey,
    database: prismaAdapter(db.prisma, { provider: "postgresql" }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    user: { modelName: "operator", additionalFields: { role: { type: "string", input: false } } },
    account: { modelName: "operatorAccount" },
    session: { modelName: "operatorSession", expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    advanced: {
      cookiePrefix: "chasqui",
      useSecureCookies: settings.publicUrl.startsWith("https:"),
      ipAddress: { disableIpTracking: true },
    },
    telemetry: { enabled: false },
    logger: { log: (_level, message) => log.debug(message) },
  }),
);

/** It needs no other header, and Node lets through some that `Headers` would throw at. */
function cookieOf(request: IncomingMessage): Headers {
  return new Headers({ cookie: request.headers.cookie ?? "" });
}

export async function operatorOf(
  services: Services,
  request: IncomingMessage,
): Promise<Pick<Operator, "id" | "name" | "role"> | null> {
  const session = await authOf(services)
    .api.getSession({ headers: cookieOf(request) })
    .catch(() => {
      // It hides the cause, and its only work is one look-up.
      throw new Problem("unavailable", {}, { retryAfterSeconds: 2 });
    });
  return session && { id: session.user.id, name: session.user.name, role: session.user.role as Operator["role"] };
}

/** Resolves to the cookies to set. */
export function signIn(services: Services, request: IncomingMessage, body: SignInInput): Promise<string[]> {
  return limitingSignIns(services.db, { email: body.email, address: request.socket.remoteAddress ?? "" }, async () => {
    try {
      return (await authOf(services).api.signInEmail({ body, returnHeaders: true })).headers.getSetCookie();
    } catch (error) {
      throw isAPIError(error) && error.statusCode < 500 ? new Problem("wrong_credentials") : error;
    }
  });
}

/** Resolves to the cookies to set. */
export async function signOut(services: Services, request: IncomingMessage): Promise<string[]> {
  const headers = cookieOf(request);
  return (await authOf(services).api.signOut({ headers, returnHeaders: true })).headers.getSetCookie();
}
