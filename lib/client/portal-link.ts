import { useEffect, useSyncExternalStore } from "react";
import { LOCALES } from "@/lib/i18n/locales";
import { THEMES, type Preferences } from "./preference-cookies";

const STORAGE_KEY = "chasqui_portal";
const CHANGED = "chasqui:portal-link";

/** A browser that blocks third-party cookies denies a frame its storage too. The frame's name outlives a reload. */
const NAME_PREFIX = `${STORAGE_KEY}:`;

/** The link's fields, as a query string. */
let kept: string | undefined;

function readStored(): string {
  if (window.name.startsWith(NAME_PREFIX)) return window.name.slice(NAME_PREFIX.length);
  try {
    return sessionStorage.getItem(STORAGE_KEY) ?? "";
  } catch {
    return "";
  }
}

function keep(fields: string): void {
  kept = fields;
  try {
    sessionStorage.setItem(STORAGE_KEY, fields);
  } catch {
    // Never a tab's own name, which could follow it to the next site.
    if (window.parent !== window) window.name = NAME_PREFIX + fields;
  }
  dispatchEvent(new Event(CHANGED));
}

function keptWith(changes: Iterable<[string, string]>): string {
  const fields = new URLSearchParams((kept ??= readStored()));
  for (const [name, value] of changes) fields.set(name, value);
  return fields.toString();
}

function linkInAddress(): URLSearchParams | null {
  const fields = new URLSearchParams(location.hash.slice(1));
  return fields.has("token") ? fields : null;
}

function subscribe(notify: () => void): () => void {
  const events = ["hashchange", CHANGED];
  for (const event of events) addEventListener(event, notify);
  return () => events.forEach((event) => removeEventListener(event, notify));
}

interface PortalLink extends Partial<Preferences> {
  /** Absent when the link has none, or one that a header cannot carry. */
  token?: string;
}

/** A portal keeps its language and theme with its link: a frame has no cookies, and the dashboard's are not its own. */
export function savePortalPreference(name: keyof Preferences, value: string): void {
  keep(keptWith([[name, value]]));
}

/** The link that opened this tab, moved out of the address. Null until the page runs in the browser. */
export function usePortalLink(): PortalLink | null {
  const isInAddress = useSyncExternalStore(
    subscribe,
    () => linkInAddress() !== null,
    () => false,
  );
  const text = useSyncExternalStore(
    subscribe,
    () => keptWith(linkInAddress() ?? []),
    () => null,
  );

  useEffect(() => {
    if (!isInAddress || text === null) return;
    history.replaceState(null, "", location.pathname + location.search);
    keep(text);
  }, [isInAddress, text]);

  if (text === null) return null;
  const fields = new URLSearchParams(text);
  return {
    token: fields.get("token")?.match(/^[\w-]+$/)?.[0],
    locale: LOCALES.find((locale) => locale === fields.get("locale")),
    theme: THEMES.find((theme) => theme === fields.get("theme")),
  };
}
