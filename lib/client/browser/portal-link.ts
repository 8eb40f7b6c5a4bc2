import { useEffect, useLayoutEffect, useSyncExternalStore } from "react";
import { LOCALES } from "@/lib/i18n/locales";
import {
  entryState,
  followParkedEntry,
  rewriteEntry,
  startParking,
  stayParked,
  stopParking,
  unpark,
  writeUnparked,
  type EntryState,
} from "./parked-entry";
import { THEMES, type Preferences } from "./preference-cookies";

// A link is kept in the state of each history entry that it leads to. Nothing else belongs to one entry of one frame:
// session storage is shared by all the frames and entries of a tab, and a frame's name by all of its entries.
// Here a link is its fields, as a query string: those of its fragment, and three that are noted about it. `opened_at` is
// the address that it was opened at, `offered` the language and theme that it came with, and `tenant` whose it proved to be.

const STATE_KEY = "chasquiPortalLink";
const CHANGED = "chasqui:portal-link";

/** The link that this document is showing. */
let shown: string | undefined;

/** The link that has ended, until one that works follows it. */
let ended: string | undefined;

/** By ended token, the link that renewed it. Without them, Back would lead to an ended link, and that to a new entry. */
const successors = new Map<string | null, string>();

const askedAbout = new Set<string | null>();

/** The document is being loaded again, so nothing more is shown or written. */
let isReloading = false;

function withFields(link: string, changes: Iterable<[string, string]>): string {
  const fields = new URLSearchParams(link);
  for (const [name, value] of changes) fields.set(name, value);
  return fields.toString();
}

function fieldOf(link: string, name: "token" | "opened_at" | "offered" | "tenant"): string | null {
  return new URLSearchParams(link).get(name);
}

function tokenOf(link: string): string | null {
  return fieldOf(link, "token");
}

export function isFramed(): boolean {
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
  return entryState()[STATE_KEY] as string | undefined;
}

function latestOf(link: string): string {
  const successor = successors.get(tokenOf(link));
  return successor === undefined ? link : latestOf(successor);
}

function withLinkInAddress(link: string): string {
  const fields = linkInAddress();
  if (!fields) return link;
  const isNew = fields.get("token") !== tokenOf(link);
  const offered = [fields.get("locale"), fields.get("theme")].join();
  // A renewal that offers what the last link did leaves alone what the user has chosen since.
  const isRepeat = (ended !== undefined || !isNew) && offered === fieldOf(link, "offered");
  const taken = [...fields].filter(([name]) => name === "token" || (!isRepeat && ["locale", "theme"].includes(name)));
  const noted = { opened_at: location.pathname + location.search, offered, ...(isNew && { tenant: "" }) };
  return withFields(link, [...taken, ...Object.entries(noted)]);
}

/** An entry with no link of its own has only just been made, and carries on from the one before. */
function currentLink(): string {
  const written = linkInEntry();
  const own = written && latestOf(written);
  // Under the same token, a language or theme chosen since the entry was made still holds.
  if (own !== undefined && (shown === undefined || tokenOf(own) !== tokenOf(shown))) shown = own;
  shown = withLinkInAddress(shown ?? remembered());
  return shown;
}

let isHistoryWrapped = false;

/** Next's router writes each entry's state afresh, and has no way to add to it. */
function keepLinkInEveryEntry(): void {
  if (isHistoryWrapped) return;
  isHistoryWrapped = true;
  for (const method of ["pushState", "replaceState"] as const) {
    const write = history[method].bind(history);
    history[method] = (state: EntryState | null, unused, url): void => {
      if (isReloading) return;
      const withLink = { ...state, [STATE_KEY]: currentLink() };
      writeUnparked(String(url ?? location.href), "__NA" in withLink, (address) => write(withLink, unused, address));
    };
  }
}

function isLinkInEntry(): boolean {
  return linkInAddress() === null && linkInEntry() === currentLink();
}

/** Called once a link is drawn. By then the router has wrapped the history, so calls reach our wrapper before its own. */
function moveLinkToEntry(): void {
  keepLinkInEveryEntry();
  if (isLinkInEntry()) return;
  history.replaceState(null, "", linkInAddress() ? location.pathname + location.search : location.href);
  dispatchEvent(new Event(CHANGED));
}

function reload(): void {
  isReloading = true;
  location.reload();
  dispatchEvent(new Event(CHANGED));
}

/** Gets ready for a link in place of the current one, and asks the page around the frame for it. */
export function askForNewLink(): void {
  // Parking replaces the address, in which the link may still be.
  moveLinkToEntry();
  const link = currentLink();
  // A new link that is refused too does not take the place of the one whose page is being kept.
  if (ended === undefined || fieldOf(link, "tenant")) ended = link;
  const openedAt = fieldOf(link, "opened_at");
  if (openedAt) startParking(openedAt);
  if (!isFramed() || askedAbout.has(tokenOf(link))) return;
  askedAbout.add(tokenOf(link));
  // The message holds nothing private.
  window.parent.postMessage({ type: "chasqui.portal.link_needed" }, "*");
}

/** The current link works. A renewal carries on where the ended link was, and another tenant's opens at its own address. */
export function acceptLink(tenant: string): void {
  const replaced = fieldOf(currentLink(), "tenant") ? undefined : ended;
  ended = undefined;
  shown = withFields(currentLink(), [["tenant", tenant]]);
  rewriteEntry({ ...entryState(), [STATE_KEY]: shown });
  if (replaced !== undefined && fieldOf(replaced, "tenant") !== tenant) {
    if (stayParked()) reload();
  } else {
    if (replaced !== undefined) successors.set(tokenOf(replaced), shown);
    stopParking();
  }
  dispatchEvent(new Event(CHANGED));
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
  const link = useSyncExternalStore(
    subscribe,
    () => (isReloading ? null : currentLink()),
    () => null,
  );
  const isKept = useSyncExternalStore(subscribe, isLinkInEntry, () => true);

  // A layout effect, so that this listener comes before the router's.
  useLayoutEffect(() => {
    // An entry that was loaded while parked has brought the page of the wrong address.
    if (unpark()) reload();
    addEventListener("popstate", followParkedEntry);
    return (): void => removeEventListener("popstate", followParkedEntry);
  }, []);

  useEffect(() => {
    if (link !== null) moveLinkToEntry();
  }, [link, isKept]);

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
