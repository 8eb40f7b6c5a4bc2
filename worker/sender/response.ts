import { maskCutEcho, maskEchoes, MASK } from "@/lib/protocol/masking";

/** A response as it arrives. */
export interface RawResponse {
  status: number;
  /** Names and values in turn. */
  rawHeaders: Buffer[];
  /** The start of the body. */
  chunks: Buffer[];
  bodyBytes: number;
  complete: boolean;
}

const MAX_HEADER_CHARACTERS = 4096;

export function findHeader({ rawHeaders }: RawResponse, lowerCaseName: string): string | null {
  for (let position = 0; position < rawHeaders.length; position += 2) {
    const name = rawHeaders[position];
    if (name?.length === lowerCaseName.length && name.toString("latin1").toLowerCase() === lowerCaseName) {
      return rawHeaders[position + 1]?.toString().trim() ?? null;
    }
  }
  return null;
}

export function announcesClose(response: RawResponse): boolean {
  return /\bclose\b/i.test(findHeader(response, "connection") ?? "");
}

/** `name: value` lines. The HTTP parser has already refused NUL and line breaks in them. */
export function headerLines({ rawHeaders }: RawResponse, echoes: readonly string[]): string {
  let lines = "";
  for (let position = 0; position < rawHeaders.length; position += 2) {
    const name = rawHeaders[position]?.toString("latin1").toLowerCase();
    const value = name === "set-cookie" ? MASK : (rawHeaders[position + 1]?.toString("latin1") ?? "");
    lines += position === 0 ? `${name}: ${value}` : `\n${name}: ${value}`;
  }
  return maskedWithin(MAX_HEADER_CHARACTERS, lines, false, echoes);
}

/** Masks a text and bounds its length. `wasCut` says that it is only the start of what the receiver sent. */
export function maskedWithin(limit: number, text: string, wasCut: boolean, echoes: readonly string[]): string {
  const start = text.slice(0, limit);
  const whole = maskEchoes(start, echoes);
  const masked = wasCut || start.length < text.length ? maskCutEcho(whole, echoes) : whole;
  return masked.length > limit ? masked.slice(0, limit).toWellFormed() : masked;
}
