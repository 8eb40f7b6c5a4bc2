import { Prisma } from "@/lib/platform/database/generated/client";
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

/** `use` reads the text several times. This has it worked out, or decompressed, only once. */
function withText(text: Sql, use: (text: Sql) => Sql): Sql {
  return sql`(select ${use(sql`once.text`)} from (select ${text} || '' as text offset 0) once)`;
}

function has(text: Sql, ...pieces: string[]): Sql {
  return sql`(${Prisma.join(
    pieces.map((piece) => sql`strpos(${text}, ${piece}) > 0`),
    " or ",
  )})`;
}

/** A piece that holds a field and its value, as JavaScript would space it and as Python or `jsonb` would. */
function spacingsOf(piece: string): string[] {
  if (!/" *:/.test(piece)) return [piece];
  const compact = piece.replace(/" *: */g, '":').replace(/, +"/g, ',"');
  return [...new Set([piece, compact, compact.replace(/":/g, '": ').replace(/,"/g, ', "')])];
}

/** JSON text with every escape undone. A cast to `jsonb` would reorder it, and fail on what is unstorable. */
function unescaped(json: Sql): Sql {
  // Escaped backslashes get a spelling with only one, so that each backslash that is left begins an escape.
  let replaced = sql`replace(${json}, ${"\\\\"}, ${"\\u005c"})`;
  for (const { escape, meaning } of SHORT_ESCAPES) replaced = sql`replace(${replaced}, ${escape}, ${meaning})`;
  // The regular expression costs more than all the rest, and is seldom needed.
  return withText(
    replaced,
    (text) => sql`unistr(case
    when ${has(text, "\\ud")} or ${has(text, "\\uD")} or ${has(text, "\\u0000")}
    then regexp_replace(${text}, ${UNSTORABLE}, ${"\uFFFD"}, 'gi') else ${text} end)`,
  );
}

/** Whether JSON text holds a piece, as it is written or as it reads. Only text whose escapes could hide it is decoded. */
export function jsonHolds(json: Sql, piece: string): Sql {
  const hasShortEscape = piece.includes("\\") || SHORT_ESCAPES.some(({ meaning }) => piece.includes(meaning));
  const pieces = spacingsOf(piece);
  return withText(
    json,
    (text) => sql`case when ${has(text, ...pieces)} then true
    when ${has(text, "\\")} and (${hasShortEscape} or ${has(text, "\\u")}) then ${withText(unescaped(text), (read) => has(read, ...pieces))}
    else false end`,
  );
}

/**
 * The condition for `q`: the payload of the event with this id holds the piece. It reads that payload, so put it after the
 * cheaper conditions. `eventId` must not use the alias `e`.
 */
export function payloadHolds(eventId: Sql, piece: string): Sql {
  return sql`coalesce((
    select ${jsonHolds(SEARCHED_PAYLOAD, piece)} from chasqui.event e where e.id = ${eventId} and ${EVENT_NOT_ERASED}), false)`;
}
