import { looksLikeToken, NAMES_A_SECRET } from "./url-secrets";

const SWITCH = /^(true|false|none|null)$/i;
/** Too short for a token, but not a word either: `hunter2`, `s3cret`, or a PIN. */
const LIKE_A_PASSWORD = /[a-z]{4}\d|\d[a-z]{3}|^\d{6,}$/i;
const SCHEME = /^(Basic|Bearer|Token) +/i;

/** The texts by which a response would give away a custom header. None for plain words under a plain name. */
export function headerSecrets(name: string, untrimmed: string): string[] {
  const value = untrimmed.trim();
  if (SWITCH.test(value)) return [];
  const isSecret = NAMES_A_SECRET.test(name) || SCHEME.test(value);
  // A receiver may quote the token alone: one cookie of several, or what follows the scheme.
  const tokens = value.split(/[\s,;="]+/).filter(looksLikeToken);
  if (isSecret) return [value, value.replace(/^[a-z-]+ +/i, ""), ...tokens];
  return looksLikeToken(value) || LIKE_A_PASSWORD.test(value) ? [value, ...tokens] : [];
}
