import { URL_MASK } from "@/lib/contracts/common/masks";
import { unescape } from "node:querystring";

const SHORTEST_TOKEN = 8;

/** What people write between separators: `orders`, `IPN`, `v2`, `k8s`, `onInvoicePaid`, or a number such as an id. */
const WORD = /^(?:[a-z]{0,19}(?:[A-Z][a-z]{2,15})*(?:[A-Z]{2,3})?\d{0,4}|[A-Z]{1,12}\d{0,4}|[a-z]\d[a-z]|\d{1,11})$/;
const UNPRONOUNCEABLE = /[b-df-hj-np-tv-xz]{7}/i;
const LETTER_BESIDE_DIGIT = /[a-z]\d|\d[a-z]/i;

/** Zapier's tokens are too short to tell from words, and a rare one of Slack's reads as words. Their paths give them away. */
const BEFORE_TOKEN = /\/(?:hooks\/(?:catch|standard)\/\d+|services\/T[A-Z\d]+\/B[A-Z\d]+)\/$/;

export const NAMES_A_SECRET = /auth|code|cookie|credential|hmac|key|pass|pw|secret|session|sig|token|verif/i;

/** Tokens have every shape, so this knows words instead, and takes whatever else is long enough for a token. */
export function looksLikeToken(text: string): boolean {
  if (text.length < SHORTEST_TOKEN) return false;
  const pieces = text.split(/[^a-z\d]+/i);
  // In a key such as `ab12-cd34-ef56`, each piece alone passes for a word with a number.
  if (pieces.filter((piece) => LETTER_BESIDE_DIGIT.test(piece)).length >= 3) return true;
  return pieces.some((piece) => !WORD.test(piece) || UNPRONOUNCEABLE.test(piece));
}

/** Gives the text to put in place of a secret part. `name` is the parameter's, when the part is a query's value. */
type Replace = (part: string, name?: string) => string;

function replaceInPath(path: string, replace: Replace): string {
  return path.replaceAll(/[^/]+/g, (segment, start: number) =>
    looksLikeToken(unescape(segment)) || BEFORE_TOKEN.test(path.slice(0, start)) ? replace(segment) : segment,
  );
}

function replaceInQuery(query: string, replace: Replace): string {
  return query.replaceAll(/[^&]+/g, (parameter) => {
    const [name = "", value] = parameter.split(/=(.*)/s);
    // A token may stand alone, and then an `=` is only its padding.
    const standsAlone = value === undefined || (/^=*$/.test(value) && looksLikeToken(unescape(name)));
    if (standsAlone) return replace(parameter);
    return value === "" ? parameter : `${name}=${replace(value, name)}`;
  });
}

/** Works on the text, so that the rest stays exactly as it was written. The URL may be relative. */
function replaceSecretParts(url: string, replace: Replace): string {
  const [, origin = "", path = "", query] = /^(https?:\/\/[^/?]*)?([^?]*)(?:\?(.*))?$/is.exec(url) ?? [];
  return origin + replaceInPath(path, replace) + (query === undefined ? "" : `?${replaceInQuery(query, replace)}`);
}

/** Masks every value of the query, and each segment of the path that looks like a token. */
export function maskUrl(url: string): string {
  return replaceSecretParts(url, () => URL_MASK);
}

/** Whether a mask stands where a segment or a value should, even if a client has percent-encoded it. */
export function holdsUrlMask(url: string): boolean {
  return url.split(/[/?&=]/).some((part) => unescape(part) === URL_MASK);
}

/** A receiver may decode a part, fold its case, or escape its punctuation in any way and leave the runs between. */
function spellingsOf(part: string): string[] {
  const decoded = unescape(part);
  const runs = decoded.split(/[^\w-]+/).filter(looksLikeToken);
  return [part, decoded, unescape(part.replaceAll("+", " ")), ...runs].flatMap((text) => [text, text.toLowerCase()]);
}

/**
 * The texts by which a response would give away what `maskUrl` hides. A plain value, as in `format=json`, is listed only
 * with its name, or that word would be masked all through the response.
 */
export function urlSecrets(url: string): string[] {
  const secrets: string[] = [];
  replaceSecretParts(url, (part, name) => {
    if (name !== undefined) secrets.push(`${name}=${part}`);
    const isPlain = name !== undefined && !NAMES_A_SECRET.test(name) && !looksLikeToken(unescape(part));
    if (!isPlain) secrets.push(...spellingsOf(part));
    return part;
  });
  return [...new Set(secrets)];
}
