import { createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { parseCookies } from "better-auth/cookies";
import type { Settings } from "@/lib/platform/settings";

const ANY_PREFIX = /chasqui(?:-[\da-f]+)?\./;
/** Each may cost a look-up, and the caller chooses how many to send. */
const MAX_NAMESAKES = 8;

/**
 * What the names of this installation's cookies begin with. A browser keeps one cookie of a name for all of a host's ports.
 * The public URL tells an installation from a restored copy of it, and the key tells two containers that have the same default.
 */
export function cookiePrefix({ secretKey, publicUrl }: Settings): string {
  return `chasqui-${createHmac("sha256", secretKey).update(`cookies of ${publicUrl}`).digest("hex").slice(0, 8)}`;
}

/**
 * The values of a cookie: first under its own name, then under any other prefix. Web processes whose public URL is left to
 * its default each have a prefix of their own, and another installation's value fails the caller's check anyway.
 */
export function cookieValues({ headers }: IncomingMessage, name: string): string[] {
  const cookies = parseCookies(headers.cookie ?? "");
  const kind = name.replace(ANY_PREFIX, ".");
  const others = [...cookies.keys()].filter((other) => other !== name && other.replace(ANY_PREFIX, ".") === kind);
  return [name, ...others.slice(0, MAX_NAMESAKES)].flatMap((each) => cookies.get(each) ?? []);
}
