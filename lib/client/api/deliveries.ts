import {
  keepPreviousData,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { ApiError, path, type ApiClient, type QueryValues } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { liveUnlessRefused } from "@/lib/client/requests/live";
import { usePreferences } from "@/lib/client/browser/preferences";
import { useAction, type Action } from "@/lib/client/requests/use-action";
import { useLiveLog, type LiveLog } from "@/lib/client/requests/use-live-log";
import { useRead } from "@/lib/client/requests/use-read";
import type {
  Attempt,
  Delivery,
  DeliveryFilters,
  DeliveryStatus,
  PENDING_STATUSES,
} from "@/lib/contracts/history/deliveries";
import type { Page } from "@/lib/contracts/common/pages";

/** The filters as they stand in a URL. The server checks them. */
export type LogFilters = Partial<Record<Exclude<keyof DeliveryFilters, "ids">, string | null>>;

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

function fetchDeliveries(api: ApiClient, query: QueryValues): Promise<Page<Delivery>> {
  return api.get("/v1/deliveries", query);
}

/** Those of `ids` that still exist. For a tenant, one that is gone fails the whole request, so it is sought by halves. */
async function fetchExisting(api: ApiClient, ids: string[]): Promise<Delivery[]> {
  try {
    return (await fetchDeliveries(api, { ids: ids.join(","), limit: ids.length })).data;
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 404) throw error;
    if (ids.length === 1) return [];
    const half = Math.ceil(ids.length / 2);
    return [...(await fetchExisting(api, ids.slice(0, half))), ...(await fetchExisting(api, ids.slice(half)))];
  }
}

async function refreshPending(api: ApiClient, rows: Delivery[]): Promise<Delivery[]> {
  const ids = rows.filter(mayChange).map((row) => row.id);
  if (ids.length === 0) return rows;
  const current = new Map((await fetchExisting(api, ids)).map((row) => [row.id, row]));
  return rows.flatMap((row) => (mayChange(row) ? (current.get(row.id) ?? []) : row));
}

export function useDeliveryLog(filters: LogFilters, hold: boolean): LiveLog<Delivery> {
  return useLiveLog({ noun: "deliveries", route: "/v1/deliveries", refresh: refreshPending }, filters, hold);
}

export function useDeliveryExport(): Action<LogFilters, void> {
  const { locale } = usePreferences();
  return useAction([], (api, filters) =>
    api.download("deliveries.csv", "/v1/deliveries", { ...filters, format: "csv", spreadsheet: locale }),
  );
}

export function useDelivery(id: string, known?: Delivery): UseQueryResult<Delivery> {
  return useRead<Delivery>(
    "deliveries",
    path`/v1/deliveries/${id}`,
    {},
    { placeholderData: known, refetchInterval: liveUnlessRefused },
  );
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
    placeholderData: keepPreviousData,
  });
}

/** Has the server check filters before they are applied, so that its complaint can stand beside the field. */
export function useFilterCheck(): Action<LogFilters, unknown> {
  return useAction([], (api, filters) => fetchDeliveries(api, { ...filters, limit: 1 }));
}
