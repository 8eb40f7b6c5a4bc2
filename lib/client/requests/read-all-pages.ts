import { LIMITS } from "@/lib/contracts/common/limits";
import type { Page } from "@/lib/contracts/common/pages";
import type { ApiClient, QueryValues } from "./api-client";

/** For a list that is known to be short. */
export async function readAllPages<Item>(
  api: ApiClient,
  route: string,
  query: QueryValues,
  signal: AbortSignal,
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | null = null;
  do {
    const page: Page<Item> = await api.get(route, { ...query, cursor, limit: LIMITS.pageSize }, signal);
    items.push(...page.data);
    cursor = page.next_cursor;
  } while (cursor !== null);
  return items;
}
