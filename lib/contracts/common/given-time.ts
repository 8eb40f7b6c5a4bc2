import { DateTime, IANAZone } from "luxon";

/** A time stands for every moment that would be written the same way: `10:00Z` for a whole minute. */
export interface GivenTime {
  first: Date;
  last: Date;
}

/** A key of `issueMessages`. */
export type TimeFault = "time" | "time_without_zone" | "time_zone_unknown" | "time_not_unique";

// These only tell the parts of an upper-cased time apart. Luxon reads them, but given the whole it would choose a zone for
// a time that has none, and a meaning for CST.

/** As in ISO 8601 and SQL, or as in e-mail and HTTP. */
const DAY = String.raw`(?<isoDay>\d{4}-\d\d-\d\d|\d{8}(?=T))|(?<mailDay>(?:[A-Z]{3}, )?\d\d? [A-Z]{3} \d{4})`;
const TIME_OF_DAY = String.raw`(?<minute>(?!24)\d\d:?\d\d)(?:(?<second>:?\d\d)(?:[.,](?<fraction>\d{1,3})\d*)?)?`;
const PARTS = new RegExp(`^(?:${DAY})(?:[T ]${TIME_OF_DAY}(?<zone>[^:.,\\d].{0,63})?)?$`);

/** A query string turns an unescaped plus into a space. Java and Go add the zone's name, and Go its monotonic clock, which are needless. */
const OFFSET =
  /^ ?(?<sign>[-+ ])(?<size>(?:[01]\d|2[0-3])(?::?[0-5]\d)?)(?:\[[\w/+-]+\]| [A-Z]{3,5}| [-+]\d{2,4})?(?: M=[-+ ][\d.]+)?$/;
const UTC = /^ ?(?:Z|UTC|GMT)(?:\[[\w/]+\])?$/;
const ZONE_NAME = /^[ []?(?<name>[A-Z]+(?:\/[\w+-]+)+)\]?$/;
const ABBREVIATION = /^ ?[A-Z]{3,5}$/;

const EARLIEST = Date.parse("0001-01-02T00:00:00Z");
const LATEST = Date.parse("9999-12-31T00:00:00Z");

function isoDayOf(mailDay = ""): string {
  const capitalised = mailDay.replace(/(?<=[A-Z])[A-Z]+/g, (rest) => rest.toLowerCase());
  return DateTime.fromRFC2822(`${capitalised} 00:00 GMT`, { zone: "utc" }).toISODate() ?? "";
}

/** When clocks change, an hour of local time is skipped or comes twice. */
function inNamedZone(local: string, name: string): DateTime | TimeFault {
  if (!IANAZone.isValidZone(name)) return "time_zone_unknown";
  const time = DateTime.fromISO(local, { zone: IANAZone.create(name) });
  if (!time.isValid) return "time";
  const skipped = +time.toUTC(0, { keepLocalTime: true }) !== +DateTime.fromISO(local, { zone: "utc" });
  return skipped || time.getPossibleOffsets().length > 1 ? "time_not_unique" : time;
}

function inZone(local: string, zone: string): DateTime | TimeFault {
  if (UTC.test(zone)) return DateTime.fromISO(local, { zone: "utc" });
  const offset = OFFSET.exec(zone)?.groups;
  if (offset) return DateTime.fromISO(`${local}${offset.sign === "-" ? "-" : "+"}${offset.size}`, { zone: "utc" });
  const name = ZONE_NAME.exec(zone)?.groups?.name;
  if (name) return inNamedZone(local, name);
  return ABBREVIATION.test(zone) ? "time_zone_unknown" : "time";
}

export function timeLasting(epochMs: number, precisionMs: number): GivenTime {
  return { first: new Date(epochMs), last: new Date(epochMs + precisionMs - 1) };
}

/** Reads a time that says which zone it is in, to the millisecond at most. */
export function readTime(text: string): GivenTime | TimeFault {
  const parts = PARTS.exec(text.trim().toUpperCase())?.groups;
  if (!parts) return "time";
  const { isoDay, mailDay, minute, second = "", fraction = "", zone } = parts;
  if (zone === undefined) return "time_without_zone";
  const time = inZone(`${isoDay ?? isoDayOf(mailDay)}T${minute}${second}${fraction && `.${fraction}`}`, zone);
  if (typeof time === "string") return time;
  const epochMs = time.toMillis();
  if (!time.isValid || epochMs < EARLIEST || epochMs > LATEST) return "time";
  return timeLasting(epochMs, second === "" ? 60_000 : 1000 / 10 ** fraction.length);
}
