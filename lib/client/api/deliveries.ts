import {
  useInfiniteQuery,
  useMutation,
  useQuery,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { path, type ApiClient, type ApiError, type QueryValues } from "@/lib/client/api-client";
import { useApi } from "@/lib/client/api-provider";
import { liveUnlessRefused } from "@/lib/client/live";
import type { Attempt, Delivery, DeliveryFilters, DeliveryStatus, PENDING_STATUSES } from "@/lib/contracts/deliveries";
import type { Page } from "@/lib/contracts/pages";

/** The filters as they stand in a URL. The server checks them. */
export type LogFilters = Partial<Record<Exclude<keyof DeliveryFilters, "ids" | "q" | "replay_id">, string | null>>;

/** Typed from the contract, whose own `isPending` would bring zod into the page. */
const PENDING: { [Status in DeliveryStatus]: Status extends (typeof PENDING_STATUSES)[number] ? true : false } = {
  queued: true,
  sending: true,
  retrying: true,
  held: true,
  delivered: false,
  failed: false,
  skipped: false,
};

export function mayChange(delivery: Delivery): boolean {
  return PENDING[delivery.status];
}

export function fetchDeliveries(api: ApiClient, query: QueryValues, signal?: AbortSignal): Promise<Page<Delivery>> {
  return api.get("/v1/deliveries", query, signal);
}

export function fetchDelivery(api: ApiClient, id: string, signal?: AbortSignal): Promise<Delivery> {
  return api.get(path`/v1/deliveries/${id}`, {}, signal);
}

export function useDelivery(id: string, known?: Delivery): UseQueryResult<Delivery> {
  const api = useApi();
  return useQuery({
    queryKey: ["deliveries", "one", id],
    queryFn: ({ signal }) => fetchDelivery(api, id, signal),
    placeholderData: known,
    refetchInterval: liveUnlessRefused,
  });
}

/** Newest first. They are fetched again whenever the delivery moves on. */
export function useAttempts(delivery: Delivery): UseInfiniteQueryResult<Attempt[]> {
  const api = useApi();
  const { id, event_id, status, attempts, next_retry_at } = delivery;
  return useInfiniteQuery({
    queryKey: ["deliveries", "attempts", id, { status, attempts, next_retry_at }],
    queryFn: ({ pageParam: cursor, signal }) =>
      api.get<Page<Attempt>>(path`/v1/webhook-events/${event_id}/attempts`, { delivery_id: id, cursor }, signal),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.data),
    placeholderData: (previous) => previous,
  });
}

/** Has the server check filters before they are applied, so that its complaint can stand beside the field. */
export function useFilterCheck(): UseMutationResult<unknown, ApiError, LogFilters> {
  const api = useApi();
  return useMutation({ mutationFn: (filters) => fetchDeliveries(api, { ...filters, limit: 1 }) });
}
