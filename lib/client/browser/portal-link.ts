import { useEffect, useSyncExternalStore } from "react";
import { LOCALES } from "@/lib/i18n/locales";
import { THEMES, type Preferences } from "./preference-cookies";

// A link is kept in the state of each history entry that it leads to. Nothing else belongs to one entry of one frame:
// session storage is shared by all the frames and entries of a tab, and a frame's name by all of its entries.
// Here a link is its fields, as a query string.

const STATE_KEY = "chasquiPortalLink";
const CHANGED = "chasqui:portal-link";

/** The link that this document is showing. */
let shown: string | undefined;

function withFields(link: string, changes: Iterable<[string, string]>): string {
  const fields = new URLSearchParams(link);
  for (const [name, value] of changes) fields.set(name, value);
  return fields.toString();
}

function tokenOf(link: string): string | null {
  return new URLSearchParams(link).get("token");
}

function isFramed(): boolean {
  return window.parent !== window;
}

function storageKey(): string {
  return isFramed() ? "chasqui_portal_frames" : "chasqui_portal_tab";
}

/** What a newly opened address starts from: in a tab its last link, and in a frame only a chosen language and theme. */
function remembered(): string {
  try {
    return sessionStorage.getItem(storageKey()) ?? "";
  } catch {
    return "";
  }
}

function remember(link: string): void {
  try {
    sessionStorage.setItem(storageKey(), link);
  } catch {
    // A browser that blocks third-party cookies denies a frame its storage too. The entry's own link is enough.
  }
}

function linkInAddress(): URLSearchParams | null {
  const fields = new URLSearchParams(location.hash.slice(1));
  return fields.has("token") ? fields : null;
}

function linkInEntry(): string | undefined {
  return (history.state as { [STATE_KEY]?: string } | null)?.[STATE_KEY];
}

/** An entry with no link of its own has only just been made, and carries on from the one before. */
function currentLink(): string {
  const own = linkInEntry();
  // Under the same token, a language or theme chosen since the entry was made still holds.
  if (own !== undefined && (shown === undefined || tokenOf(own) !== tokenOf(shown))) shown = own;
  shown = withFields(shown ?? remembered(), linkInAddress() ?? []);
  return shown;
}

let isHistoryWrapped = false;

/** Next's router writes each entry's state afresh, and has no way to add to it. */
function keepLinkInEveryEntry(): void {
  if (isHistoryWrapped) return;
  isHistoryWrapped = true;
  for (const method of ["pushState", "replaceState"] as const) {
    const write = history[method].bind(history);
    history[method] = (state: object | null, unused, url): void =>
      write({ ...state, [STATE_KEY]: currentLink() }, unused, url);
  }
}

function subscribe(notify: () => void): () => void {
  const events = ["hashchange", "popstate", CHANGED];
  for (const event of events) addEventListener(event, notify);
  return () => events.forEach((event) => removeEventListener(event, notify));
}

interface PortalLink extends Partial<Preferences> {
  /** Absent when the link has none, or one that a header cannot carry. */
  token?: string;
}

/** A portal keeps its language and theme with its link: a frame has no cookies, and the dashboard's are not its own. */
export function savePortalPreference(name: keyof Preferences, value: string): void {
  shown = withFields(currentLink(), [[name, value]]);
  remember(withFields(remembered(), [[name, value]]));
  dispatchEvent(new Event(CHANGED));
}

/** The link that opened this history entry, moved out of the address. Null until the page runs in the browser. */
export function usePortalLink(): PortalLink | null {
  const link = useSyncExternalStore(subscribe, currentLink, () => null);
  const isKept = useSyncExternalStore(
    subscribe,
    () => linkInAddress() === null && linkInEntry() === currentLink(),
    () => true,
  );

  useEffect(() => {
    keepLinkInEveryEntry();
    if (isKept) return;
    history.replaceState(null, "", linkInAddress() ? location.pathname + location.search : location.href);
    dispatchEvent(new Event(CHANGED));
  }, [isKept]);

  useEffect(() => {
    if (link === null || isFramed()) return;
    const rememberLink = (): void => remember(link);
    rememberLink();
    // A page that comes back from the browser's back/forward cache runs no effect again.
    addEventListener("pageshow", rememberLink);
    return (): void => removeEventListener("pageshow", rememberLink);
  }, [link]);

  if (link === null) return null;
  const fields = new URLSearchParams(link);
  return {
    token: fields.get("token")?.match(/^[\w-]+$/)?.[0],
    locale: LOCALES.find((locale) => locale === fields.get("locale")),
    theme: THEMES.find((theme) => theme === fields.get("theme")),
  };
}
