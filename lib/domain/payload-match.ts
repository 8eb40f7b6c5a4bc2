import { sql, type Sql } from "@/lib/platform/database/sql";
import { SEARCHED_PAYLOAD } from "./alerts/stored-urls";
import { EVENT_NOT_ERASED } from "./events/select";

/** JSON's two-character escapes but for `\\`, each with what it stands for. */
const SHORT_ESCAPES = ['"', "/", "b", "f", "n", "r", "t"].map((letter) => ({
  escape: `\\${letter}`,
  meaning: JSON.parse(`"\\${letter}"`) as string,
}));

/** Escapes that JSON allows and PostgreSQL's text cannot hold: NUL, and either half of a surrogate pair alone. */
const UNSTORABLE = String.raw`\\u0000|\\ud[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..)\\ud[c-f]..`;

/** JSON text with every escape undone. A cast to `jsonb` would reorder it, and fail on what is unstorable. */
function unescaped(json: Sql): Sql {
  // Escaped backslashes get a spelling with only one, so that each backslash that is left begins an escape.
  let text = sql`replace(${json}, ${"\\\\"}, ${"\\u005c"})`;
  for (const { escape, meaning } of SHORT_ESCAPES) text = sql`replace(${text}, ${escape}, ${meaning})`;
  return sql`unistr(regexp_replace(${text}, ${UNSTORABLE}, ${"\uFFFD"}, 'gi'))`;
}

/** Whether JSON text holds a piece, as it is written or as it reads. Only text whose escapes could hide it is decoded. */
export function jsonHolds(json: Sql, piece: string): Sql {
  const hasShortEscape = piece.includes("\\") || SHORT_ESCAPES.some(({ meaning }) => piece.includes(meaning));
  return sql`case when strpos(${json}, ${piece}) > 0 then true
    when strpos(${json}, ${hasShortEscape ? "\\" : "\\u"}) > 0 then strpos(${unescaped(json)}, ${piece}) > 0
    else false end`;
}

/**
 * The condition for `q`: the payload of the event with this id holds the piece. It reads that payload, so put it after the
 * cheaper conditions. `eventId` must not use the alias `e`.
 */
export function payloadHolds(eventId: Sql, piece: string): Sql {
  // The concatenation and the limit have a stored payload decompressed once, and not for each look at it.
  return sql`exists (
    select from (
      select ${SEARCHED_PAYLOAD} || '' as payload from chasqui.event e where e.id = ${eventId} and ${EVENT_NOT_ERASED} limit 1
    ) searched where ${jsonHolds(sql`searched.payload`, piece)})`;
}
