import type { IncomingMessage } from "node:http";
import { isAPIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import type { Operator, SignInInput } from "@/lib/contracts/access/operators";
import { Problem, unavailable } from "@/lib/contracts/common/problems";
import { findDatabaseTrouble } from "@/lib/domain/installation/troubles";
import { browserMarkOf } from "@/lib/domain/operators/browser-mark";
import { limitingSignIns } from "@/lib/domain/operators/sign-in-limit";
import { sharedPerProcess, type Services } from "@/lib/platform/services";
import { clientAddress } from "./client-address";
import { cookiePrefix, cookieValues } from "./cookies";
import { isKnownBrowser, knownBrowserCookie } from "./known-browser";
import { sessionStore } from "./session-store";

const SESSION_SECONDS = 14 * 24 * 3600;

/** None of better-auth's own routes is served, so there is no sign-up: our routes call the three functions here. */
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
      cookiePrefix: cookiePrefix(settings),
      useSecureCookies: settings.publicUrl.startsWith("https:"),
      ipAddress: { disableIpTracking: true },
    },
    telemetry: { enabled: false },
    logger: { log: (_level, message) => log.debug(message) },
  }),
);

/** For each session cookie that may be ours, the headers that show it to better-auth. */
async function sessionCookiesOf(services: Services, request: IncomingMessage): Promise<Headers[]> {
  const { name } = (await authOf(services).$context).authCookies.sessionToken;
  return cookieValues(request, name).map((value) => new Headers({ cookie: `${name}=${encodeURIComponent(value)}` }));
}

export async function operatorOf(
  services: Services,
  request: IncomingMessage,
): Promise<Pick<Operator, "id" | "name" | "role"> | null> {
  for (const headers of await sessionCookiesOf(services, request)) {
    const session = await authOf(services)
      .api.getSession({ headers })
      .catch((error: Error) => {
        // Only what it wraps tells an outage from a fault.
        throw error.cause instanceof Error ? error.cause : error;
      });
    if (session) return { id: session.user.id, name: session.user.name, role: session.user.role as Operator["role"] };
  }
  return null;
}

/** Resolves to the cookies to set. */
export async function signIn(services: Services, request: IncomingMessage, body: SignInInput): Promise<string[]> {
  const { email } = body;
  // Read before the password is checked, so that a sign-in that races a reset gets no cookie for the new password.
  const mark = await browserMarkOf(services, email);
  const address = clientAddress(request, services.settings.trustedProxies);
  const from = { email, address, known: isKnownBrowser(services, request, mark) };
  return limitingSignIns(services, from, async () => {
    try {
      const { headers } = await authOf(services).api.signInEmail({ body, returnHeaders: true });
      return [...headers.getSetCookie(), knownBrowserCookie(services, mark)];
    } catch (error) {
      throw isAPIError(error) && error.statusCode < 500 ? new Problem("wrong_credentials") : error;
    }
  });
}

/** Resolves to the cookies to set. */
export async function signOut(services: Services, request: IncomingMessage): Promise<string[]> {
  let expired: string[] = [];
  for (const headers of await sessionCookiesOf(services, request)) {
    expired = (await authOf(services).api.signOut({ headers, returnHeaders: true })).headers.getSetCookie();
  }
  // It reports success even when the session could not be deleted.
  if (await operatorOf(services, request)) throw unavailable((await findDatabaseTrouble(services)) ?? "database_away");
  return expired;
}
