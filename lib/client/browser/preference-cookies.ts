import type { Locale } from "@/lib/i18n/locales";

export const THEMES = ["system", "light", "dark"] as const;
type Theme = (typeof THEMES)[number];

export interface Preferences {
  locale: Locale;
  theme: Theme;
}

export function preferenceCookie(prefix: string, name: keyof Preferences): string {
  return `${prefix}.${name}`;
}

const YEAR_SECONDS = 365 * 86_400;

export function savePreference<Name extends keyof Preferences>(
  prefix: string,
  name: Name,
  value: Preferences[Name],
): void {
  document.cookie = `${preferenceCookie(prefix, name)}=${value}; Path=/; Max-Age=${YEAR_SECONDS}; SameSite=Lax`;
}
