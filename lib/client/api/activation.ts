import { useInfiniteQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import { useApi } from "@/lib/client/requests/api-provider";
import { liveUnlessRefused } from "@/lib/client/requests/live";
import type { ActivationWindow } from "@/lib/contracts/endpoints/activation";

const WINDOWS_PER_PAGE = 10;

/** Newest first. */
export function useActivationHistory(
  id: string,
): UseInfiniteQueryResult<{ windows: ActivationWindow[]; skippedSince: number }> {
  const api = useApi();
  return useInfiniteQuery({
    queryKey: ["endpoints", "windows", id],
    queryFn: ({ pageParam: cursor, signal }) =>
      api.get("GET /v1/webhook-endpoints/{id}/activation-windows", { id, cursor, limit: WINDOWS_PER_PAGE }, signal),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => ({
      windows: pages.flatMap((page) => page.data),
      skippedSince: pages[0]?.skipped_since ?? 0,
    }),
    refetchInterval: liveUnlessRefused,
  });
}
