import { LONGEST_WAIT_SECONDS } from "@/lib/contracts/policies/retry-schedule";
import type { Outcome } from "./outcome";

/** The three forms of an HTTP date (RFC 9110). `Date.parse` alone would find a date in almost anything. */
const HTTP_DATE =
  /^[a-z]{3,9},? (?:\d\d?[ -][a-z]{3}[ -]\d{2,4} [\d:]{8} (?:GMT|UTC|[+-]\d{4})|(?<asctime>[a-z]{3} +\d\d? [\d:]{8} \d{4}))$/i;

/** The wait that a `Retry-After` header asks for, in seconds from `now` (epoch milliseconds). Null for junk. */
export function readRetryAfter(value: string | null, now: number): number | null {
  if (value === null) return null;
  if (/^\d+(?:\.\d+)?$/.test(value)) return Number(value);
  const date = HTTP_DATE.exec(value);
  const time = date ? Date.parse(date.groups?.asctime ? `${value} GMT` : value) : NaN;
  return Number.isNaN(time) ? null : Math.max(0, (time - now) / 1000);
}

/**
 * How many whole seconds an answer tells us to wait, if it does. A 429 always does, and gives 0 when it names no time ahead. A 503
 * that names none is an ordinary failure.
 */
export function askedWaitSeconds({ responseStatus, retryAfter }: Outcome, now: number): number | undefined {
  const seconds = Math.min(Math.ceil(readRetryAfter(retryAfter, now) ?? 0), LONGEST_WAIT_SECONDS);
  return responseStatus === 429 || (responseStatus === 503 && seconds > 0) ? seconds : undefined;
}
