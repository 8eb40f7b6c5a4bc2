import Negotiator from "negotiator";
import { cookies, headers } from "next/headers";
import { PREFERENCE_COOKIES, THEMES, type Preferences } from "@/lib/client/preference-cookies";
import { DEFAULT_LOCALE, LOCALES } from "@/lib/i18n/locales";

/** Read on the server, so that the first paint already has the right language and theme. */
export async function readPreferences(): Promise<Preferences> {
  const chosen = await cookies();
  const negotiator = new Negotiator({ headers: { "accept-language": (await headers()).get("accept-language") ?? "" } });
  const language = chosen.get(PREFERENCE_COOKIES.locale)?.value ?? negotiator.language([...LOCALES]);
  return {
    locale: LOCALES.find((locale) => locale === language) ?? DEFAULT_LOCALE,
    theme: THEMES.find((theme) => theme === chosen.get(PREFERENCE_COOKIES.theme)?.value) ?? "system",
  };
}
