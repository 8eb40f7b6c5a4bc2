import { MASK } from "@/lib/contracts/common/masks";
import { maskCutEcho, maskEchoes } from "@/lib/protocol/masking";
import type { ResponseHead } from "./response-head";

/** A response as it arrives. */
export interface RawResponse extends ResponseHead {
  /** The start of the body. */
  chunks: Buffer[];
  bodyBytes: number;
  complete: boolean;
}

const MAX_HEADER_CHARACTERS = 4096;

/** `name: value` lines. */
export function headerLines({ headers }: ResponseHead, echoes: readonly string[]): string {
  const lines = headers.map(([name, value]) => `${name}: ${value}`).join("\n");
  // Not by name alone: a broken line ending can leave a cookie inside the header above it.
  const withoutCookies = lines.replace(/(set-cookie *:).*/gi, `$1 ${MASK}`);
  return maskedWithin(MAX_HEADER_CHARACTERS, withoutCookies, false, echoes);
}

/** Masks a text and bounds its length. `wasCut` says that it is only the start of what the receiver sent. */
export function maskedWithin(limit: number, text: string, wasCut: boolean, echoes: readonly string[]): string {
  const start = text.slice(0, limit);
  const whole = maskEchoes(start, echoes);
  const masked = wasCut || start.length < text.length ? maskCutEcho(whole, echoes) : whole;
  return masked.length > limit ? masked.slice(0, limit).toWellFormed() : masked;
}
