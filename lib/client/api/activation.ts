import { useInfiniteQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import { path } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { liveUnlessRefused } from "@/lib/client/requests/live";
import { useAction, type Action } from "@/lib/client/requests/use-action";
import type { ActivationHistory, ActivationWindow } from "@/lib/contracts/endpoints/activation";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";

const WINDOWS_PER_PAGE = 10;

export type ActivationVerb = "activate" | "deactivate";

/** Newest first. */
export function useActivationHistory(
  id: string,
): UseInfiniteQueryResult<{ windows: ActivationWindow[]; skippedSince: number }> {
  const api = useApi();
  const route = path`/v1/webhook-endpoints/${id}/activation-windows`;
  return useInfiniteQuery({
    queryKey: ["endpoints", "windows", id],
    queryFn: ({ pageParam: cursor, signal }) =>
      api.get<ActivationHistory>(route, { cursor, limit: WINDOWS_PER_PAGE }, signal),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => ({
      windows: pages.flatMap((page) => page.data),
      skippedSince: pages[0]?.skipped_since ?? 0,
    }),
    refetchInterval: liveUnlessRefused,
  });
}

export function useChangeActivation(
  id: string,
  verb: ActivationVerb,
): Action<{ at: string | null; reason: string | null }, Endpoint> {
  return useAction(["endpoints"], (api, input) => api.send("POST", path`/v1/webhook-endpoints/${id}/${verb}`, input));
}

export function useUnschedule(id: string): Action<void, Endpoint> {
  return useAction(["endpoints"], (api) => api.send("DELETE", path`/v1/webhook-endpoints/${id}/schedule`));
}
