import type { IncomingMessage } from "node:http";
import { isAPIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import type { Operator, SignInInput } from "@/lib/contracts/operators";
import { Problem } from "@/lib/contracts/problems";
import { browserClaimOn } from "@/lib/domain/operators/browser-claim";
import { limitingSignIns } from "@/lib/domain/operators/sign-in-limit";
import { sharedPerProcess, type Services } from "@/lib/platform/services";
import { isKnownBrowser, knownBrowserCookie } from "./known-browser";
import { sessionStore } from "./session-store";

const SESSION_SECONDS = 14 * 24 * 3600;

/** None of better-auth's own routes is served, so there is no sign-up: the route table calls the three functions here. */
const authOf = sharedPerProcess(({ db, settings, log }) =>
  betterAuth({
    baseURL: settings.publicUrl,
    // Not `secret`, which another application's BETTER_AUTH_SECRETS would override.
    secrets: [{ version: 1, value: settings.secretKey }],
    database: sessionStore(db),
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
    .catch((error: Error) => {
      // Only what it wraps tells an outage from a fault.
      throw error.cause instanceof Error ? error.cause : error;
    });
  return session && { id: session.user.id, name: session.user.name, role: session.user.role as Operator["role"] };
}

/** Resolves to the cookies to set. */
export async function signIn(services: Services, request: IncomingMessage, body: SignInInput): Promise<string[]> {
  const { email } = body;
  // Read before the password is checked, so that a sign-in that races a reset gets no cookie for the new password.
  const claim = await browserClaimOn(services, email);
  const from = { email, address: request.socket.remoteAddress ?? "", known: isKnownBrowser(services, request, claim) };
  return limitingSignIns(services, from, async () => {
    try {
      const { headers } = await authOf(services).api.signInEmail({ body, returnHeaders: true });
      return [...headers.getSetCookie(), knownBrowserCookie(services, claim)];
    } catch (error) {
      throw isAPIError(error) && error.statusCode < 500 ? new Problem("wrong_credentials") : error;
    }
  });
}

/** Resolves to the cookies to set. */
export async function signOut(services: Services, request: IncomingMessage): Promise<string[]> {
  const { headers } = await authOf(services).api.signOut({ headers: cookieOf(request), returnHeaders: true });
  // It reports success even when the session could not be deleted.
  if (await operatorOf(services, request)) throw new Problem("unavailable", {}, { retryAfterSeconds: 2 });
  return headers.getSetCookie();
}
