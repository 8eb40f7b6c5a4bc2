import { useMutation, useQueries, useQuery, type QueryFunctionContext } from "@tanstack/react-query";
import type { SearchPage } from "@/lib/contracts/common/pages";
import type { ApiClient, ApiError } from "./api-client";
import { useApi } from "./api-provider";
import { LIVE_INTERVAL_MS, liveUnlessRefused } from "./live";
import type { Noun } from "./nouns";
import type { Item, Params } from "./operations";
import { useRemembered } from "./use-remembered";

export type Filters = Partial<Record<string, string | null>>;

export interface LiveLog<Row> {
  /** Undefined until the first answer. */
  rows: Row[] | undefined;
  error: ApiError | null;
  isHeld: boolean;
  /** How many rows match now, if the newest page holds them all. */
  total: number | undefined;
  /** Rows that arrived while the others were held. `more` says that a whole page did. */
  unseen: { count: number; more: boolean };
  showNewest: () => void;
  older: { exist: boolean; loading: boolean; error: ApiError | null; load: () => void };
  /** Of a payload search. One that was cut short goes on with `older`. */
  search: { text: string; running: boolean; cutShort: boolean } | null;
  retry: () => void;
}

type LogRoute = "GET /v1/deliveries" | "GET /v1/webhook-events";

interface LogSource<R extends LogRoute, Row> {
  noun: Noun;
  route: R;
  /** The same rows in their current state, for rows that change. */
  refresh?: (api: ApiClient, rows: Row[]) => Promise<Row[]>;
}

/**
 * The newest rows, live. While `inUse` is set or older pages are open, no row comes or moves, but each still shows its
 * current state. A payload search is costly, so it runs once and its rows are always held. Back and Forward
 * find the rows that were held.
 */
export function useLiveLog<R extends LogRoute>(
  { noun, route, refresh }: LogSource<R, Item<NoInfer<R>>>,
  filters: Filters,
  inUse: boolean,
): LiveLog<Item<R>> {
  type Row = Item<R>;
  // The address holds only text, which the server checks.
  const params = filters as Params<R>;
  const api = useApi();
  const searching = Boolean(filters.q);
  const hold = inUse || searching;
  const newest = useQuery({
    queryKey: [noun, "newest", filters],
    queryFn: ({ signal }) => api.page(route, params, null, signal),
    refetchInterval: searching ? false : liveUnlessRefused,
    refetchOnWindowFocus: !searching,
    gcTime: 0,
  });

  const [held, setHeld] = useRemembered<SearchPage<Row>[]>([noun, "held-pages", filters]);
  // After Back, a single page stays until the newest one comes, so that the browser can scroll to where the reader was.
  if (held?.length === 1 && !hold && newest.data) setHeld(null);
  if (!held && hold && newest.data?.data.length) setHeld([newest.data]);

  const heldRows = useQueries({
    queries: (held ?? [])
      .filter((page) => page.data.length > 0)
      .map(({ data: rows }) => ({
        queryKey: [noun, "held", filters, rows.map((row) => row.id)],
        queryFn: async ({ client, queryKey }: QueryFunctionContext): Promise<Row[]> =>
          refresh?.(api, client.getQueryData<Row[]>(queryKey) ?? rows) ?? rows,
        initialData: rows,
        enabled: refresh !== undefined,
        refetchInterval: LIVE_INTERVAL_MS,
        gcTime: 0,
      })),
    combine: (results) => results.flatMap((result) => result.data ?? []),
  });

  const pages = held ?? (newest.data ? [newest.data] : []);
  const older = useMutation({
    mutationFn: async (from: SearchPage<Row>[]) => [...from, await api.page(route, params, from.at(-1)?.next_cursor)],
  });

  const heldIds = new Set(heldRows.map((row) => row.id));
  const oldestHeld = heldRows.at(-1)?.id;
  const arrived = newest.data?.data ?? [];
  const count = oldestHeld ? arrived.filter(({ id }) => id > oldestHeld && !heldIds.has(id)).length : 0;
  const cutShort = Boolean(pages.at(-1)?.search_incomplete);

  return {
    rows: held ? heldRows : newest.data?.data,
    error: newest.error,
    isHeld: held !== null,
    total: newest.data?.next_cursor === null ? arrived.length : undefined,
    unseen: { count, more: count === arrived.length && Boolean(newest.data?.next_cursor) },
    showNewest: () => setHeld(null),
    older: {
      exist: Boolean(pages.at(-1)?.next_cursor),
      loading: older.isPending,
      error: older.error,
      load: () => older.mutate(pages, { onSuccess: setHeld }),
    },
    search: filters.q ? { text: filters.q, running: newest.isFetching, cutShort } : null,
    retry: () => void newest.refetch().then(() => setHeld(null)),
  };
}
