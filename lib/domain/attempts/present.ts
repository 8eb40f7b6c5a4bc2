import type { Attempt } from "@/lib/contracts/history/deliveries";
import { shownResponse, shownUrl, type Reader } from "@/lib/domain/disclosure";
import { raw } from "@/lib/platform/database/sql";
import { diagnose } from "@/lib/protocol/diagnosis";
import { unpackHeaders } from "@/lib/protocol/packed-headers";

type Derived = "scheduled_at" | "started_at" | "request_headers" | "response_headers" | "envelope" | "diagnosis";

export interface AttemptRow extends Omit<Attempt, Derived> {
  scheduled_at: Date | null;
  started_at: Date | null;
  request_headers: string | null;
  response_headers: string | null;
  cause: string | null;
  enveloped: boolean | null;
  in_flight: boolean;
  payload_erased?: boolean;
}

/** What `AttemptRow` takes from a row of the table of attempts. */
export const RECORDED_COLUMNS = raw(`
  number, status::text, url, null::timestamptz as scheduled_at, started_at, false as in_flight, body_dropped,
  duration_ms, request_headers, response_status, response_headers, response_body, error::text, cause, enveloped`);

function readHeaderLines(lines: string | null): Record<string, string> | null {
  if (lines === null) return null;
  const headers = new Map<string, string>();
  for (const [, name = "", value = ""] of lines.matchAll(/^([^:\n]+): ?([^\n]*)/gm)) {
    const lowerCase = name.toLowerCase();
    const earlier = headers.get(lowerCase);
    headers.set(lowerCase, earlier === undefined ? value : `${earlier}, ${value}`);
  }
  return Object.fromEntries(headers);
}

function presentResponse(reader: Reader, row: AttemptRow): Pick<Attempt, "response_headers" | "response_body"> {
  const lines = row.response_headers && unpackHeaders(row.response_headers);
  const headers = readHeaderLines(shownResponse(reader, row.url, lines));
  const body = shownResponse(reader, row.url, row.response_body);
  if (!headers?.location) return { response_headers: headers, response_body: body };
  // Where an endpoint has moved to is as secret as where it was.
  return {
    response_headers: { ...headers, location: shownUrl(reader, headers.location) },
    response_body: shownResponse(reader, headers.location, body),
  };
}

export function presentAttempt(reader: Reader, row: AttemptRow): Attempt {
  const { status, error, cause, response_status, body_dropped } = row;
  return {
    delivery_id: row.delivery_id,
    event_id: row.event_id,
    endpoint_id: row.endpoint_id,
    number: row.number,
    status,
    trigger: row.trigger,
    url: shownUrl(reader, row.url),
    scheduled_at: row.scheduled_at?.toISOString() ?? null,
    started_at: row.started_at?.toISOString() ?? null,
    duration_ms: row.duration_ms,
    request_headers: readHeaderLines(row.request_headers && unpackHeaders(row.request_headers)),
    envelope: row.request_headers === null ? null : row.enveloped ? "event" : "none",
    response_status,
    ...presentResponse(reader, row),
    body_dropped,
    error,
    diagnosis: row.in_flight
      ? null
      : diagnose(reader.locale, {
          status,
          error,
          cause,
          responseStatus: response_status,
          bodyDropped: body_dropped,
          payloadErased: row.payload_erased,
        }),
  };
}
