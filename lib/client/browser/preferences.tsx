"use client";

import { createContext, useLayoutEffect, useMemo, useState, type ReactNode } from "react";
import { savePreference, type Preferences } from "./preference-cookies";
import { useProvided } from "@/lib/client/use-provided";

interface PreferenceControls extends Preferences {
  choose: <Name extends keyof Preferences>(name: Name, value: Preferences[Name]) => void;
}

const PreferencesContext = createContext<PreferenceControls | null>(null);

/** Puts a language and a theme in force, wherever they are kept. */
export function PreferencesScope(props: PreferenceControls & { children: ReactNode }): ReactNode {
  const { locale, theme, choose, children } = props;

  useLayoutEffect(() => {
    document.documentElement.lang = locale;
    document.documentElement.dataset.theme = theme;
  }, [locale, theme]);

  const controls = useMemo(() => ({ locale, theme, choose }), [locale, theme, choose]);
  return <PreferencesContext value={controls}>{children}</PreferencesContext>;
}

interface PreferencesProviderProps {
  initial: Preferences;
  cookiePrefix: string;
  children: ReactNode;
}

export function PreferencesProvider({ initial, cookiePrefix, children }: PreferencesProviderProps): ReactNode {
  const [preferences, setPreferences] = useState(initial);

  const choose: PreferenceControls["choose"] = (name, value) => {
    savePreference(cookiePrefix, name, value);
    setPreferences({ ...preferences, [name]: value });
  };

  return (
    <PreferencesScope {...preferences} choose={choose}>
      {children}
    </PreferencesScope>
  );
}

export function usePreferences(): PreferenceControls {
  return useProvided(PreferencesContext, "PreferencesProvider");
}
