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
