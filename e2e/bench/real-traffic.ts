import { createHash } from "node:crypto";
import { payloadMaker } from "./workload";

// Everything here follows from an event's number, so every contender meets the same traffic in every round.

export const REAL_ORIGINS = 1000;
const PAYLOAD_KILOBYTES = 20;
const FASTEST_MS = 100;
const SLOWEST_MS = 900;
const FAILING_SHARE = 0.02;
const FAILURE = 500;
const SUCCESSES = [200, 202, 204];

export interface Answer {
  delayMs: number;
  status: number;
  headers: Record<string, string>;
  body: string;
}

function seededBytes(purpose: string, sequence: number): Buffer {
  return createHash("sha256").update(`${purpose} ${sequence}`).digest();
}

/** Payloads of 1 to 20 KB, each size as likely as another. */
export function realPayloadMaker(): (sequence: number) => string {
  const makers = Array.from({ length: PAYLOAD_KILOBYTES }, (_, index) => payloadMaker((index + 1) * 1024));
  return (sequence) => makers[seededBytes("size", sequence).readUInt32BE() % makers.length]!(sequence);
}

/** Answers as an application behind a proxy does. An origin keeps to one status, and only a first attempt can fail. */
export function realAnswer(origin: number, sequence: number, isFirstAttempt: boolean): Answer {
  const seed = seededBytes("answer", sequence);
  const fraction = (offset: number): number => seed.readUInt32BE(offset) / 2 ** 32;
  const failed = isFirstAttempt && fraction(0) < FAILING_SHARE;
  const status = failed ? FAILURE : SUCCESSES[origin % SUCCESSES.length]!;
  const delayMs = Math.round(FASTEST_MS + fraction(4) * (SLOWEST_MS - FASTEST_MS));
  const requestId = seed.toString("hex", 8, 24);
  const body = status === 204 ? "" : `{"received":${!failed},"request_id":"${requestId}"}`;
  // Node adds Date, Connection and Keep-Alive.
  const headers = {
    ...(body && { "content-type": "application/json; charset=utf-8", "content-length": String(body.length) }),
    server: "nginx",
    "cache-control": "no-cache, no-store, must-revalidate",
    vary: "Origin, Accept-Encoding",
    "strict-transport-security": "max-age=31536000; includeSubDomains",
    "x-content-type-options": "nosniff",
    "x-frame-options": "SAMEORIGIN",
    "referrer-policy": "strict-origin-when-cross-origin",
    "x-request-id": requestId,
    "x-runtime": String(delayMs / 1000),
    "x-trace-id": seed.toString("hex", 24),
  };
  return { delayMs, status, headers, body };
}

export function failsAtFirst(sequence: number): boolean {
  return realAnswer(0, sequence, true).status === FAILURE;
}
