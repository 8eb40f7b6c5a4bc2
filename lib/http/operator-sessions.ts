import type { IncomingMessage } from "node:http";
import { isAPIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import type { ChangePasswordInput, Operator, SignInInput } from "@/lib/contracts/access/operators";
import { Problem, unavailable } from "@/lib/contracts/common/problems";
import type { Context } from "@/lib/domain/context";
import { findDatabaseTrouble } from "@/lib/domain/installation/troubles";
import { browserMarkOf } from "@/lib/domain/operators/browser-mark";
import { changePassword } from "@/lib/domain/operators/password";
import { limitingSignIns } from "@/lib/domain/operators/sign-in-limit";
import { sharedPerProcess, type Services } from "@/lib/platform/services";
import { clientAddress } from "./client-address";
import { cookiePrefix, cookieValues } from "./cookies";
import { isKnownBrowser, knownBrowserCookie } from "./known-browser";
import { sessionStore } from "./session-store";

const SESSION_SECONDS = 14 * 24 * 3600;

/** None of better-auth's own routes is served, so there is no sign-up: our routes call the functions here. */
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

type SignedInOperator = Pick<Operator, "id" | "name" | "email" | "role"> & { sessionId: string };

export async function operatorOf(services: Services, request: IncomingMessage): Promise<SignedInOperator | null> {
  for (const headers of await sessionCookiesOf(services, request)) {
    const session = await authOf(services)
      .api.getSession({ headers })
      .catch((error: Error) => {
        // Only what it wraps tells an outage from a fault.
        throw error.cause instanceof Error ? error.cause : error;
      });
    if (!session) continue;
    const { id, name, email, role } = session.user;
    return { id, name, email, role: role as Operator["role"], sessionId: session.session.id };
  }
  return null;
}

/** Runs a check of the account's password within the sign-in limits. `check` gets the account's browser mark. */
async function limitingGuesses<Result>(
  services: Services,
  request: IncomingMessage,
  email: string,
  check: (mark: string) => Promise<Result>,
): Promise<Result> {
  // Read before the password is checked, so that a sign-in that races a reset gets no cookie for the new password.
  const mark = await browserMarkOf(services, email);
  const address = clientAddress(request, services.settings.trustedProxies);
  return limitingSignIns(services, { email, address, known: isKnownBrowser(services, request, mark) }, () =>
    check(mark),
  );
}

/** Resolves to the cookies to set. */
export function signIn(services: Services, request: IncomingMessage, body: SignInInput): Promise<string[]> {
  return limitingGuesses(services, request, body.email, async (mark) => {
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

/** Resolves to the cookie to set: the new password has voided the one that made this browser known. */
export async function changeOwnPassword(
  context: Context,
  request: IncomingMessage,
  body: ChangePasswordInput,
): Promise<string> {
  const { services } = context;
  const operator = await operatorOf(services, request);
  if (!operator) throw new Problem("unauthorized");
  await limitingGuesses(services, request, operator.email, () => changePassword(context, operator, body));
  return knownBrowserCookie(services, await browserMarkOf(services, operator.email));
}
