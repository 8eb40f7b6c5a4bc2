import Negotiator from "negotiator";
import { cookies, headers } from "next/headers";
import { preferenceCookie, THEMES, type Preferences } from "@/lib/client/browser/preference-cookies";
import { COOKIE_PREFIX_HEADER } from "@/lib/contracts/access/cookies";
import { DEFAULT_LOCALE, LOCALES } from "@/lib/i18n/locales";

export async function readCookiePrefix(): Promise<string> {
  return (await headers()).get(COOKIE_PREFIX_HEADER) ?? "chasqui";
}

/** Read on the server, so that the first paint already has the right language and theme. */
export async function readPreferences(prefix: string): Promise<Preferences> {
  const chosen = await cookies();
  const negotiator = new Negotiator({ headers: { "accept-language": (await headers()).get("accept-language") ?? "" } });
  const language = chosen.get(preferenceCookie(prefix, "locale"))?.value ?? negotiator.language([...LOCALES]);
  return {
    locale: LOCALES.find((locale) => locale === language) ?? DEFAULT_LOCALE,
    theme: THEMES.find((theme) => theme === chosen.get(preferenceCookie(prefix, "theme"))?.value) ?? "system",
  };
}
