import { keepPreviousData, useInfiniteQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import type { Page } from "@/lib/contracts/common/pages";
import type { QueryValues } from "./api-client";
import { useApi } from "./api-provider";

export type PagedList<Item> = UseInfiniteQueryResult<Item[]>;

/** Any list route, a page at a time. `noun` begins its query key. */
export function usePagedList<Item>(
  noun: string,
  route: string,
  query: QueryValues = {},
  options: { refetchInterval?: number } = {},
): PagedList<Item> {
  const api = useApi();
  return useInfiniteQuery({
    queryKey: [noun, "list", route, query],
    queryFn: ({ pageParam, signal }) => api.get<Page<Item>>(route, { ...query, cursor: pageParam }, signal),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.data),
    placeholderData: keepPreviousData,
    ...options,
  });
}
