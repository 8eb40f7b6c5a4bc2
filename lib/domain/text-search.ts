import { sql, type Sql } from "@/lib/platform/database/sql";

/** Letters whose mark Unicode does not split off, and Greek's second form of sigma. */
const IRREGULAR = { from: "ØøŁłĐđıς", to: "oollddiσ" };
const ACCENTS = "[\u0300-\u036f]";

/**
 * A text without its accents and capitals, to compare with `wanted`. What PostgreSQL's `lower` does beyond ASCII depends
 * on the database's locale, so it gets only ASCII, and the other capitals that could match are worked out from `wanted`.
 */
function folded(text: Sql, wanted: string): Sql {
  const capitals = [
    ...new Set(
      wanted
        .normalize("NFKD")
        .toUpperCase()
        .match(/(?![A-Z])\p{Lu}/gu),
    ),
  ];
  const from = IRREGULAR.from + capitals.join("");
  const to = IRREGULAR.to + capitals.map((capital) => capital.toLowerCase()).join("");
  return sql`lower(case when octet_length(${text}) = length(${text}) then ${text}
    else translate(regexp_replace(normalize(${text}, nfkd), ${ACCENTS}, '', 'g'), ${from}, ${to}) end collate "C")`;
}

/** As a subquery, so that it is worked out once and not for each row. */
function foldedOnce(wanted: string): Sql {
  return sql`(select ${folded(sql`${wanted.trim()}::text`, wanted)})`;
}

/** Whether a text holds a literal piece, whatever the case and the accents of either. */
export function contains(text: Sql, piece: string): Sql {
  return sql`strpos(${folded(text, piece)}, ${foldedOnce(piece)}) > 0`;
}

/** Whether a whole text is the wanted one, whatever the case and the accents of either. */
export function readsAs(text: Sql, wanted: string): Sql {
  return sql`${folded(text, wanted)} = ${foldedOnce(wanted)}`;
}
