import { typedNumber } from "./typed-values";

const UNITS = { d: 86_400, h: 3600, min: 60, s: 1 };

/** Such as "26 h 35 min": the two largest units, which are written alike in both languages. */
export function formatSpan(locale: string, seconds: number): string {
  if (seconds < UNITS.min) return `${seconds.toLocaleString(locale, { maximumFractionDigits: 2 })} s`;
  let rest = Math.round(seconds);
  const parts: string[] = [];
  for (const [unit, size] of Object.entries(UNITS)) {
    // Schedules are spoken of as "24 h" and "72 h".
    if (unit === "d" && rest <= 3 * size) continue;
    if (rest >= size) parts.push(`${Math.floor(rest / size)} ${unit}`);
    rest %= size;
  }
  return parts.slice(0, 2).join(" ");
}

/** A span for a glance keeps its unit until it is one and a half of the next. */
function roughUnit(seconds: number): "s" | "min" | "h" {
  if (seconds < 1.5 * UNITS.min) return "s";
  return seconds < 1.5 * UNITS.h ? "min" : "h";
}

/** Such as "5 min" or "1.5 h": one unit, for an age or an estimate. */
export function formatRoughSpan(locale: string, seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  const unit = whole < 2 * UNITS.d ? roughUnit(whole) : "d";
  return `${(whole / UNITS[unit]).toLocaleString(locale, { maximumFractionDigits: unit === "min" ? 0 : 1 })} ${unit}`;
}

/** Such as "in 5 min". */
export function formatWait(locale: string, seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  const unit = whole > 3 * UNITS.d ? "d" : roughUnit(whole);
  const name = ({ s: "second", min: "minute", h: "hour", d: "day" } as const)[unit];
  return new Intl.RelativeTimeFormat(locale, { style: "short", numeric: "auto" }).format(
    Math.round(whole / UNITS[unit]),
    name,
  );
}

/** The seconds in "90", "1.5 min", "1,5 min" or "2h", or null. */
export function parseSpan(text: string): number | null {
  const [, digits, unit = "s"] = /^([\d.,]+) *(d|h|min|m|s)?$/.exec(text.trim().toLowerCase()) ?? [];
  const amount = typedNumber(digits);
  if (typeof amount !== "number") return null;
  const seconds = amount * { ...UNITS, m: UNITS.min }[unit as keyof typeof UNITS];
  // 1.1 h is 3960.0000000000005 s in floating point.
  return unit === "s" ? seconds : Number(seconds.toPrecision(15));
}

/** Such as "1,5 h" or "0,25 s", which nobody means as two spans. */
const DECIMAL_COMMA = /^(\d+,\d|0,\d+) *[a-z]+$/i;
/** Such as "30,60,120", which has too many commas for a decimal, and no group of thousands such as "000". */
const BARE_LIST = /^\d+(,[1-9]\d*){2,}$/;

/** The text of each span in a list. Null if a comma may be either a decimal one or between two spans, as in "30,60". */
export function splitSpans(text: string): string[] | null {
  const pieces = text.split(/;|(?<!\d),|,(?!\d)/).map((piece) => piece.trim());
  const spans = pieces.flatMap((piece) => (BARE_LIST.test(piece) ? piece.split(",") : piece || []));
  return spans.every((span) => !span.includes(",") || DECIMAL_COMMA.test(span)) ? spans : null;
}

/** The text that `parseSpan` reads back as exactly these seconds. */
export function spanText(seconds: number): string {
  const whole = Object.entries(UNITS).find(([, size]) => seconds > 0 && seconds % size === 0);
  if (whole) return `${seconds / whole[1]} ${whole[0]}`;
  return `${seconds.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 21 })} s`;
}
