"use client";

import { createContext, useLayoutEffect, useMemo, useState, type ReactNode } from "react";
import { savePreference, type Preferences } from "./preference-cookies";
import { useProvided } from "./use-provided";

interface PreferenceControls extends Preferences {
  choose: <Name extends keyof Preferences>(name: Name, value: Preferences[Name]) => void;
}

const PreferencesContext = createContext<PreferenceControls | null>(null);

export function PreferencesProvider({ initial, children }: { initial: Preferences; children: ReactNode }): ReactNode {
  const [preferences, setPreferences] = useState(initial);

  useLayoutEffect(() => {
    document.documentElement.lang = preferences.locale;
    document.documentElement.dataset.theme = preferences.theme;
  }, [preferences]);

  const controls = useMemo<PreferenceControls>(
    () => ({
      ...preferences,
      choose(name, value): void {
        savePreference(name, value);
        setPreferences({ ...preferences, [name]: value });
      },
    }),
    [preferences],
  );
  return <PreferencesContext value={controls}>{children}</PreferencesContext>;
}

export function usePreferences(): PreferenceControls {
  return useProvided(PreferencesContext, "PreferencesProvider");
}
