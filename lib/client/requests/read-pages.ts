import { LIMITS } from "@/lib/contracts/common/limits";
import type { Page } from "@/lib/contracts/common/pages";
import type { ApiClient } from "./api-client";
import type { Item, ListRoute, Params } from "./operations";

/** The first `most` pages as one. Without `most`, the list must be known to be short. */
export async function readPages<R extends ListRoute>(
  api: ApiClient,
  route: R,
  params: Params<R>,
  { signal, most = Infinity }: { signal: AbortSignal; most?: number },
): Promise<Page<Item<R>>> {
  const data: Item<R>[] = [];
  let cursor: string | null = null;
  for (let read = 0; read < most && (read === 0 || cursor !== null); read += 1) {
    const page: Page<Item<R>> = await api.page(route, { ...params, limit: LIMITS.pageSize }, cursor, signal);
    data.push(...page.data);
    cursor = page.next_cursor;
  }
  return { data, next_cursor: cursor };
}
