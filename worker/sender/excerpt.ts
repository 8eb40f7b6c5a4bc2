import type { Transform } from "node:stream";
import { MIMEType } from "node:util";
import { constants, createBrotliDecompress, createInflateRaw, createUnzip } from "node:zlib";
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { maskEchoes } from "@/lib/protocol/masking";
import { maskedWithin, type RawResponse } from "./response";
import { findHeader } from "./response-head";

const EXCERPT_BYTES = 4096;
/** More than the excerpt, since compression can make a text longer at its start. */
export const KEPT_BODY_BYTES = 2 * EXCERPT_BYTES;

const UNPRINTABLE = /[^\P{Control}\t\n\r]/gu;

/** The start of the body as text that is safe to store. Only a compressed body has to be waited for. */
export function bodyExcerpt(response: RawResponse, echoes: readonly string[]): string | null | Promise<string | null> {
  const { chunks } = response;
  if (chunks[0] === undefined) return null;
  const bytes = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
  const decompressor = decompressorFor(findHeader(response, "content-encoding"), bytes);
  if (decompressor === null) return toText(response, bytes, echoes);
  return decompressStart(decompressor, bytes.subarray(0, KEPT_BODY_BYTES)).then((plain) =>
    toText(response, plain, echoes),
  );
}

function decompressorFor(encoding: string | null, bytes: Buffer): Transform | null {
  // These flush modes accept input that stops half way.
  const partial = { finishFlush: constants.Z_SYNC_FLUSH };
  switch (encoding?.toLowerCase()) {
    case "gzip":
    case "x-gzip":
      return createUnzip(partial);
    case "deflate":
      // Servers send this with or without the zlib header, whose first byte ends in 8.
      return bytes.readUInt8() % 16 === 8 ? createUnzip(partial) : createInflateRaw(partial);
    case "br":
      return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
    default:
      return null;
  }
}

/** Stops as soon as it has enough, so a small body that expands to gigabytes costs nothing. */
async function decompressStart(decompressor: Transform, bytes: Buffer): Promise<Buffer> {
  let plain = Buffer.alloc(0);
  try {
    for await (const chunk of decompressor.end(bytes) as AsyncIterable<Buffer>) {
      plain = Buffer.concat([plain, chunk]);
      if (plain.length > EXCERPT_BYTES) break;
    }
    return plain;
  } catch {
    // The body is not what its header says, so it is shown as it came.
    return plain.length > 0 ? plain : bytes;
  }
}

function toText(response: RawResponse, bytes: Buffer, echoes: readonly string[]): string | null {
  const wasCut = !response.complete || bytes.length > EXCERPT_BYTES;
  const start = wasCut ? bytes.subarray(0, EXCERPT_BYTES) : bytes;
  const decoded = decode(start, findHeader(response, "content-type"), echoes);
  // A character that the cut went through is left out.
  const text = wasCut ? decoded.replace(/\uFFFD$/, "") : decoded;
  return maskedWithin(EXCERPT_BYTES, text, wasCut, echoes).replace(UNPRINTABLE, "\uFFFD") || null;
}

/** As a browser would: in the declared charset, where a byte-order mark settles which UTF-16 is meant. */
function decode(bytes: Buffer, contentType: string | null, echoes: readonly string[]): string {
  try {
    const charset = contentType?.includes(";") ? new MIMEType(contentType).params.get("charset") : null;
    const encoding = normalizeEncoding(charset ?? "utf-8") ?? "utf-8";
    return legacyHookDecode(encoding === "utf-8" ? bytes : maskBytes(bytes, echoes), encoding);
  } catch {
    // The receiver's Content-Type is malformed.
    return bytes.toString();
  }
}

/** A page may quote the request's bytes in spite of its charset. Decoding would disguise those, and not hide them. */
function maskBytes(bytes: Buffer, echoes: readonly string[]): Buffer {
  // An echo that really is in UTF-16 is left for after decoding, or the mask would come out garbled.
  const singleByte = echoes.filter((echo) => !echo.includes("\0"));
  return Buffer.from(maskEchoes(bytes.toString("latin1"), singleByte), "latin1");
}
