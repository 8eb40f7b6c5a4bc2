import { createSerializer, parseAsString, useQueryStates } from "nuqs";
import { useCallback } from "react";
import type { LogFilters } from "@/lib/client/api/deliveries";

const FILTERS = {
  status: parseAsString,
  type: parseAsString,
  tenant_id: parseAsString,
  endpoint_id: parseAsString,
  event_id: parseAsString,
  response_status: parseAsString,
  since: parseAsString,
  until: parseAsString,
} satisfies Record<keyof LogFilters, unknown>;

const SELECTION = { delivery: parseAsString };

/** The query string for a view of the log. Filters have the API's own names. */
export const logQuery = createSerializer({ ...FILTERS, ...SELECTION });

export interface LogAddress {
  filters: LogFilters;
  isFiltered: boolean;
  /** Changes the filters that it is given. Null clears them all. */
  setFilters: (filters: LogFilters | null) => void;
  selectedId: string | null;
  select: (id: string | null) => void;
}

/** The log's state lives in the address, so any view of it can be linked to. */
export function useLogAddress(): LogAddress {
  const [filters, setFilters] = useQueryStates(FILTERS, { history: "push" });
  const [{ delivery }, setSelection] = useQueryStates(SELECTION);
  // Opening the panel is one step in the browser's history; walking from row to row adds none.
  const history = delivery ? "replace" : "push";
  const select = useCallback(
    (id: string | null) => void setSelection({ delivery: id }, { history }),
    [setSelection, history],
  );
  return {
    filters: Object.fromEntries(Object.entries(filters).filter(([, value]) => value)),
    isFiltered: Object.values(filters).some(Boolean),
    setFilters: (changes) => void setFilters(changes),
    selectedId: delivery || null,
    select,
  };
}
