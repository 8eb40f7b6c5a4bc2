import { unescape } from "node:querystring";

export interface EndpointUrl {
  /** Normalised, with no credentials and no fragment. */
  url: string;
  /** `user:password`, percent-decoded. */
  credentials: string | null;
}

/** The URL parser would drop or replace these in silence. */
const UNPRINTABLE = /[\p{Control}\p{Surrogate}]/u;

/** Reads an absolute http or https URL; null for anything else. */
export function parseEndpointUrl(text: string): EndpointUrl | null {
  const trimmed = text.trim();
  if (!/^https?:\/\/[^/\\]/i.test(trimmed) || UNPRINTABLE.test(trimmed) || !URL.canParse(trimmed)) return null;
  const url = new URL(trimmed);
  const user = unescape(url.username);
  const password = unescape(url.password);
  // Basic authentication cannot carry a colon in the user's name, nor a control character.
  if (url.port === "0" || user.includes(":") || UNPRINTABLE.test(user + password)) return null;
  url.username = "";
  url.password = "";
  url.hash = "";
  return { url: url.href, credentials: user === "" && password === "" ? null : `${user}:${password}` };
}

/** What the URL parser takes for the host and port, and everything after them. */
const HOST_AND_REST = /^https?:\/\/(?:[^/\\?#]*@)?(?<host>[^/\\?#]*)(?<rest>.*)$/is;
/** An `@` and what could be the host that was meant. */
const LATER_HOST = /@(?:[\p{L}\d_.-]+|\[[\da-f:.]+\])(?::\d+)?(?=[/?#]|$)/giu;
/** A host such as receivers have, and user names seldom do. */
const LIKELY_HOST = /^(?:localhost|\[.*\]|[^:]*\.[^:]*)(?::\d+)?$/i;

/** Whether `between`, from the end of `host` to `laterHost`, reads better as the rest of a password than as a path or query. */
function continuesPassword(host: string, between: string, laterHost: string, after: string): boolean {
  // A fragment is never sent, and a port is never left empty on purpose.
  if (between.includes("#") || host.endsWith(":")) return true;
  // A port that runs straight on into the later host, with no path between, is the start of a password.
  if (/:\d+$/.test(host) && /^(?:\/[^/?]+|\?[^/]*)$/.test(between) && laterHost.includes(".")) return true;
  // As in `?email=a@b.c`, which comes after a path and not before one.
  if (/\?.*=/s.test(between) && (after === "" || between.startsWith("/"))) return false;
  if (between.includes("\\") || between.startsWith("?")) return true;
  const isHandle = between.endsWith("/") && !/[.:]/.test(laterHost);
  return !isHandle && !LIKELY_HOST.test(host);
}

/**
 * Whether a user name or password holds a `#`, `/`, `?` or `\` that is not percent-encoded. The parser ends the host there, so
 * `https://u:12#w9@host/` would be read as the host `u` and the port 12, and the rest of the password stored in the clear.
 */
export function hasUnencodedCredentials(text: string): boolean {
  const trimmed = text.trim();
  const { host = "", rest = "" } = HOST_AND_REST.exec(trimmed)?.groups ?? {};
  const later = [...rest.matchAll(LATER_HOST)];
  if (later.length > 0 && !URL.canParse(trimmed)) return true;
  return later.some(({ 0: laterHost, index }) =>
    continuesPassword(host, rest.slice(0, index), laterHost, rest.slice(index + laterHost.length)),
  );
}
