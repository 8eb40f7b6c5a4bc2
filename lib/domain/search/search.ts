import type { SearchQuery, SearchResult, SearchResults } from "@/lib/contracts/history/search";
import type { Context } from "@/lib/domain/context";
import { findByIds } from "./by-id";
import { findEventTypes, findPolicy, findPublished, findTenants } from "./by-name";
import { findEndpoints } from "./endpoints";
import { readWanted } from "./wanted";

/** In the order of their results. Each keeps to what its own route would show the caller. */
const FINDERS = [findByIds, findPublished, findTenants, findEndpoints, findEventTypes, findPolicy];

function identity({ kind, item }: SearchResult): string {
  return `${kind} ${"id" in item ? item.id : item.name}`;
}

/** Every finder gets every text, since a uid or a name may look like anything, even one of our ids. */
export async function search(context: Context, query: SearchQuery): Promise<SearchResults> {
  const wanted = readWanted(query);
  const results: SearchResult[] = [];
  // One after another, so that a search takes one connection like any other read.
  for (const find of FINDERS) results.push(...(await find(context, wanted)));

  const data: SearchResult[] = [];
  for (const result of results.sort((a, b) => Number(b.exact) - Number(a.exact))) {
    const ofKind = data.filter(({ kind }) => kind === result.kind);
    if (ofKind.length < query.limit && !ofKind.map(identity).includes(identity(result))) data.push(result);
  }
  return { data };
}
