import { typeidUnboxed } from "typeid-js";

type IdPrefix = "evt" | "ep" | "dlv" | "key" | "sec" | "win" | "rpl" | "aud" | "wrk" | "lnk" | "op";

/** A prefix and a UUIDv7 in base 32, so ids sort by time. */
export function newId(prefix: IdPrefix): string {
  return typeidUnboxed(prefix);
}
