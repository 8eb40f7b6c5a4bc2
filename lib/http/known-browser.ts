import type { IncomingMessage } from "node:http";
import type { Services } from "@/lib/platform/services";
import type { Settings } from "@/lib/platform/settings";
import { cookiePrefix, cookieValues } from "./cookies";

// A cookie that says "this browser has been let into that account". It opens nothing: it only chooses the sign-in limit.

const LIFE_SECONDS = 365 * 24 * 3600;

function cookieName(settings: Settings): string {
  return `${cookiePrefix(settings)}.known_browser`;
}

export function knownBrowserCookie({ cipher, settings }: Services, mark: string): string {
  const secure = settings.publicUrl.startsWith("https:") ? "; Secure" : "";
  return `${cookieName(settings)}=${cipher.seal(mark)}; Max-Age=${LIFE_SECONDS}; Path=/api/auth; HttpOnly; SameSite=Strict${secure}`;
}

export function isKnownBrowser({ cipher, settings }: Services, request: IncomingMessage, mark: string): boolean {
  return cookieValues(request, cookieName(settings)).some((sealed) => {
    try {
      return cipher.open(sealed) === mark;
    } catch {
      return false;
    }
  });
}
