import type { Locale } from "@/lib/i18n/locales";

export const THEMES = ["system", "light", "dark"] as const;
type Theme = (typeof THEMES)[number];

export interface Preferences {
  locale: Locale;
  theme: Theme;
}

export const PREFERENCE_COOKIES = { locale: "chasqui_locale", theme: "chasqui_theme" } as const;

const YEAR_SECONDS = 365 * 86_400;

export function savePreference<Name extends keyof Preferences>(name: Name, value: Preferences[Name]): void {
  document.cookie = `${PREFERENCE_COOKIES[name]}=${value}; Path=/; Max-Age=${YEAR_SECONDS}; SameSite=Lax`;
}
