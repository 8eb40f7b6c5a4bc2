import { chosenIdSchema } from "@/lib/contracts/common/fields";
import type { SearchQuery } from "@/lib/contracts/history/search";
import { idsIn, unquoted } from "@/lib/contracts/history/search-text";

/** All that a search's text may stand for. */
export interface Wanted {
  text: string;
  /** What a name that its owner chose, such as a uid, may be: its quotes may be its own. */
  spellings: string[];
  ids: string[];
  /** For each kind. */
  limit: number;
}

export function readWanted({ q, limit }: SearchQuery): Wanted {
  const text = unquoted(q);
  const spellings = [...new Set([text, q])].filter((spelling) => chosenIdSchema.safeParse(spelling).success);
  return { text, spellings, ids: idsIn(text), limit };
}
