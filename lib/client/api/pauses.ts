import { useSeesAllTenants } from "@/lib/client/caller";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useApi } from "@/lib/client/requests/api-provider";
import { costlyLive } from "@/lib/client/requests/costly";
import { SUMMARY } from "@/lib/client/requests/live";
import { DELIVERY_NOUNS, type Noun } from "@/lib/client/requests/nouns";
import type { Params } from "@/lib/client/requests/operations";
import { useRead } from "@/lib/client/requests/use-read";
import type { Pause, PauseCounts, Pauser } from "@/lib/contracts/endpoints/pauses";

/** What goes stale when a pause begins or ends. */
export const PAUSE_NOUNS: Noun[] = ["pauses", "service", "endpoints", "statistics", ...DELIVERY_NOUNS];

/** What a pause covers: an endpoint, a tenant or, with neither, everything. */
export interface PauseTarget {
  tenant_id?: string;
  endpoint_id?: string;
}

export function targetOf({ tenant_id, endpoint_id }: Pause): PauseTarget {
  if (endpoint_id) return { endpoint_id };
  return tenant_id ? { tenant_id } : {};
}

/** Whose a pause would be, if the caller made it. */
export function usePauser(): Pauser {
  return useSeesAllTenants() ? "operator" : "customer";
}

/** They come with the status, which every page reads anyway. */
export function usePauseCounts(): PauseCounts {
  return useRead("service", "GET /v1/status", {}, SUMMARY).data?.pauses ?? { operator: 0, customer: 0 };
}

/** The first page of pauses, live. Nothing is asked while there are none. */
export function usePauses(filters: Params<"GET /v1/pauses">): Pause[] {
  const api = useApi();
  const counts = usePauseCounts();
  const exist = (filters.by ? counts[filters.by] : counts.operator + counts.customer) > 0;
  const { data } = useQuery({
    ...SUMMARY,
    // With `exist`, so that the next pause does not begin by showing the last one.
    queryKey: ["pauses", "first", filters, exist],
    queryFn: ({ signal }) => api.page("GET /v1/pauses", filters, null, signal),
    enabled: exist,
    gcTime: 0,
  });
  return data?.data ?? [];
}

/** How many deliveries the log lists as held there. */
export function useHeld(target: PauseTarget): UseQueryResult<{ count: number }> {
  const api = useApi();
  const live = costlyLive(async (signal) => ({
    count: (await api.get("GET /v1/stats", { ...target, range: "1h" }, signal)).backlog.by_status.held,
  }));
  return useQuery({
    queryKey: ["statistics", "held", target],
    ...live,
    refetchInterval(query) {
      const rest = live.refetchInterval(query);
      return rest && Math.max(rest, SUMMARY.refetchInterval);
    },
    gcTime: 0,
  });
}
