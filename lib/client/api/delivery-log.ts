import { useMutation, useQueries, useQuery, type QueryFunctionContext } from "@tanstack/react-query";
import { useState } from "react";
import type { ApiClient, ApiError } from "@/lib/client/api-client";
import { useApi } from "@/lib/client/api-provider";
import { LIVE_INTERVAL_MS, liveUnlessRefused } from "@/lib/client/live";
import type { Delivery } from "@/lib/contracts/deliveries";
import type { Page } from "@/lib/contracts/pages";
import { fetchDeliveries, fetchDelivery, mayChange, type LogFilters } from "./deliveries";

export interface DeliveryLog {
  /** Undefined until the first answer. */
  rows: Delivery[] | undefined;
  error: ApiError | null;
  isHeld: boolean;
  /** Deliveries that arrived while the rows were held. `more` says that a whole page did. */
  unseen: { count: number; more: boolean };
  showNewest: () => void;
  older: { exist: boolean; loading: boolean; error: ApiError | null; load: () => void };
  retry: () => void;
}

interface Held {
  filterKey: string;
  pages: Page<Delivery>[];
}

/** The same rows in their current state. One request covers them, except those that no longer match the filters. */
async function refresh(api: ApiClient, filters: LogFilters, rows: Delivery[]): Promise<Delivery[]> {
  const newestPending = rows.find(mayChange);
  if (!newestPending) return rows;
  const until = new Date(Date.parse(newestPending.created_at) + 1).toISOString();
  const { data } = await fetchDeliveries(api, { ...filters, until, limit: 2 * rows.length });
  const current = new Map(data.map((row) => [row.id, row]));
  return Promise.all(
    rows.map(async (row) => current.get(row.id) ?? (mayChange(row) ? fetchDelivery(api, row.id) : row)),
  );
}

/**
 * The newest deliveries, live. While `hold` is set or older pages are open, no row comes, goes or moves, but each
 * still shows its current state.
 */
export function useDeliveryLog(filters: LogFilters, hold: boolean): DeliveryLog {
  const api = useApi();
  const filterKey = JSON.stringify(filters);
  const newest = useQuery({
    queryKey: ["deliveries", "newest", filters],
    queryFn: ({ signal }) => fetchDeliveries(api, filters, signal),
    refetchInterval: liveUnlessRefused,
    gcTime: 0,
  });

  const [held, setHeld] = useState<Held | null>(null);
  if (held && (held.filterKey !== filterKey || (!hold && held.pages.length === 1))) setHeld(null);
  if (!held && hold && newest.data?.data.length) setHeld({ filterKey, pages: [newest.data] });

  const heldRows = useQueries({
    queries: (held?.pages ?? []).map(({ data: rows }) => ({
      queryKey: ["deliveries", "held", filters, rows.map((row) => row.id)],
      queryFn: ({ client, queryKey }: QueryFunctionContext): Promise<Delivery[]> =>
        refresh(api, filters, client.getQueryData(queryKey) ?? rows),
      initialData: rows,
      refetchInterval: LIVE_INTERVAL_MS,
      gcTime: 0,
    })),
    combine: (results) => results.flatMap((result) => result.data),
  });

  const pages = held?.pages ?? (newest.data ? [newest.data] : []);
  const older = useMutation({
    mutationFn: async (from: Held): Promise<Held> => {
      const page = await fetchDeliveries(api, { ...filters, cursor: from.pages.at(-1)?.next_cursor });
      return { ...from, pages: [...from.pages, page] };
    },
    onSuccess: setHeld,
  });

  const heldIds = new Set(heldRows.map((row) => row.id));
  const oldestHeld = heldRows.at(-1)?.id;
  const arrived = newest.data?.data ?? [];
  const count = oldestHeld ? arrived.filter(({ id }) => id > oldestHeld && !heldIds.has(id)).length : 0;

  return {
    rows: held ? heldRows : newest.data?.data,
    error: newest.error,
    isHeld: held !== null,
    unseen: { count, more: count === arrived.length && Boolean(newest.data?.next_cursor) },
    showNewest: () => setHeld(null),
    older: {
      exist: Boolean(pages.at(-1)?.next_cursor),
      loading: older.isPending,
      error: older.error,
      load: () => older.mutate({ filterKey, pages }),
    },
    retry: () => void newest.refetch(),
  };
}
