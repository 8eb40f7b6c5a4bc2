import type { ReactNode } from "react";
import { MenuChoice, MenuSeparator } from "@/components/ui/menu";
import { THEMES } from "@/lib/client/browser/preference-cookies";
import { usePreferences } from "@/lib/client/browser/preferences";
import { useMessages } from "@/lib/client/use-messages";
import { LOCALES, type Locale } from "@/lib/i18n/locales";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";

/** Each in its own language, for someone who cannot read the current one. */
export const LANGUAGE_NAMES: Record<Locale, string> = { en: "English", es: "Español" };

export function LanguageChoice(props: { value: Locale; onChange: (locale: Locale) => void }): ReactNode {
  return (
    <MenuChoice
      label={useMessages(shellMessages)("language")}
      options={LOCALES}
      render={(option) => <span lang={option}>{LANGUAGE_NAMES[option]}</span>}
      {...props}
    />
  );
}

export function PreferenceChoices(): ReactNode {
  const t = useMessages(shellMessages);
  const { locale, theme, choose } = usePreferences();
  return (
    <>
      <LanguageChoice value={locale} onChange={(option) => choose("locale", option)} />
      <MenuSeparator />
      <MenuChoice
        label={t("theme")}
        value={theme}
        options={THEMES}
        render={(option) => t(`themes.${option}`)}
        onChange={(option) => choose("theme", option)}
      />
    </>
  );
}
