import { keepPreviousData, useInfiniteQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import { useApi } from "./api-provider";
import { KEPT_FOR_BACK_MS } from "./live";
import type { Noun } from "./nouns";
import type { Item, ListRoute, OnlyParams, Params } from "./operations";

export type PagedList<Each> = UseInfiniteQueryResult<Each[]>;

/** Any list route, a page at a time. It is read again whenever `version` changes. */
export function usePagedList<R extends ListRoute, Passed extends Params<R>>(
  noun: Noun,
  route: R,
  params: OnlyParams<R, Passed>,
  { version, refetchInterval }: { version?: unknown; refetchInterval?: number } = {},
): PagedList<Item<R>> {
  const api = useApi();
  return useInfiniteQuery({
    queryKey: [noun, "list", route, params, version],
    queryFn: ({ pageParam, signal }) => api.page(route, params, pageParam, signal),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.data),
    placeholderData: keepPreviousData,
    refetchInterval,
    gcTime: KEPT_FOR_BACK_MS,
  });
}
