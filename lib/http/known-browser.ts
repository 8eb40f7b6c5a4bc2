import type { IncomingMessage } from "node:http";
import { parseCookies } from "better-auth/cookies";
import type { Services } from "@/lib/platform/services";

// A cookie that says "this browser has been let into that account". It opens nothing: it only chooses the sign-in limit.

const COOKIE = "chasqui.known_browser";
const LIFE_SECONDS = 365 * 24 * 3600;

function claimOn(email: string): string {
  return `known browser of ${email}`;
}

export function knownBrowserCookie({ cipher, settings }: Services, email: string): string {
  const secure = settings.publicUrl.startsWith("https:") ? "; Secure" : "";
  return `${COOKIE}=${cipher.seal(claimOn(email))}; Max-Age=${LIFE_SECONDS}; Path=/api/auth; HttpOnly; SameSite=Strict${secure}`;
}

export function isKnownBrowser({ cipher }: Services, { headers }: IncomingMessage, email: string): boolean {
  try {
    return cipher.open(parseCookies(headers.cookie ?? "").get(COOKIE) ?? "") === claimOn(email);
  } catch {
    return false;
  }
}
