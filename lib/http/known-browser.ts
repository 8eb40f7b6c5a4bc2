import type { IncomingMessage } from "node:http";
import { parseCookies } from "better-auth/cookies";
import type { Services } from "@/lib/platform/services";

// A cookie that says "this browser has been let into that account". It opens nothing: it only chooses the sign-in limit.

const COOKIE = "chasqui.known_browser";
const LIFE_SECONDS = 365 * 24 * 3600;

export function knownBrowserCookie({ cipher, settings }: Services, claim: string): string {
  const secure = settings.publicUrl.startsWith("https:") ? "; Secure" : "";
  return `${COOKIE}=${cipher.seal(claim)}; Max-Age=${LIFE_SECONDS}; Path=/api/auth; HttpOnly; SameSite=Strict${secure}`;
}

export function isKnownBrowser({ cipher }: Services, { headers }: IncomingMessage, claim: string): boolean {
  try {
    return cipher.open(parseCookies(headers.cookie ?? "").get(COOKIE) ?? "") === claim;
  } catch {
    return false;
  }
}
