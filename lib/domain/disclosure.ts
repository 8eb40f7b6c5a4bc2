import { seesMetadata } from "@/lib/contracts/access/permissions";
import { DEFAULT_LOCALE } from "@/lib/i18n/locales";
import { echoesOf, maskCutEcho, maskEchoes } from "@/lib/protocol/masking";
import { maskUrl, urlSecrets } from "@/lib/protocol/url-secrets";
import { ANONYMOUS, requirePermission, type Context } from "./context";

// What is kept from some of those who may read an endpoint or a tenant: the tokens in a URL, and metadata.

/** Whom an answer is for. */
export type Reader = Pick<Context, "actor" | "permissions" | "locale">;

/** For what may reach anyone, such as an alert. */
export const ANY_READER: Reader = { ...ANONYMOUS, locale: DEFAULT_LOCALE };

type Metadata = Record<string, unknown>;

/** A URL's tokens are secrets of its endpoint, and take the permission that reveals the signing secret. */
export function seesUrlTokens(reader: Reader): boolean {
  return reader.permissions.includes("manage_endpoints");
}

export function shownUrl(reader: Reader, url: string): string {
  return seesUrlTokens(reader) ? url : maskUrl(url);
}

/** A stored part of a response from `url`. The sender masks echoes too, but the history may be older than its rules. */
export function shownResponse(reader: Reader, url: string, text: string | null): string | null {
  if (text === null || seesUrlTokens(reader)) return text;
  const echoes = echoesOf(urlSecrets(url));
  return maskCutEcho(maskEchoes(text, echoes), echoes);
}

export function shownMetadata(reader: Reader, stored: unknown): Metadata {
  return seesMetadata(reader) ? (stored as Metadata) : {};
}

/**
 * Whoever cannot see metadata reads it as empty, and a client that replaces a whole endpoint sends that back. So from
 * them an empty value is dropped, which keeps what is stored, and any other is refused.
 */
export function withPermittedMetadata<Input extends { metadata?: Metadata | null }>(
  context: Context,
  input: Input,
): Input {
  if (seesMetadata(context)) return input;
  const { metadata, ...rest } = input;
  if (Object.keys(metadata ?? {}).length > 0) requirePermission(context, "route_endpoints");
  return rest as Input;
}
