import { useQueryState, useQueryStates, type parseAsString } from "nuqs";
import { useCallback } from "react";
import { canStepBack, stepBackTo } from "@/lib/client/browser/history-steps";
import type { Filters } from "@/lib/client/requests/use-live-log";

export interface Address {
  filters: Filters;
  isFiltered: boolean;
  /** Changes the filters that it is given. Null clears them all. */
  setFilters: (filters: Filters | null) => void;
  selectedId: string | null;
  select: (id: string | null) => void;
}

/** What a side panel shows, kept in the address under `name`. */
export function useSelection(name: string): Pick<Address, "selectedId" | "select"> {
  const [selectedId, setSelection] = useQueryState(name);
  const isOpen = Boolean(selectedId);
  // Opening the panel is one step in the browser's history, and closing it takes that step back. Walking from row to row
  // adds none. Where the step could not be taken back, it is not made.
  const select = useCallback(
    (id: string | null): void => {
      if (id !== null) return void setSelection(id, { history: !isOpen && canStepBack() ? "push" : "replace" });
      if (!isOpen) return;
      const closed = new URL(location.href);
      closed.searchParams.delete(name);
      void stepBackTo(closed).then((went) => {
        if (!went) void setSelection(null);
      });
    },
    [name, isOpen, setSelection],
  );
  return { selectedId: selectedId || null, select };
}

/** A log's state lives in the address, so any view of it can be linked to. */
export function useAddress(parsers: Record<string, typeof parseAsString>, selection: string): Address {
  const [filters, setFilters] = useQueryStates(parsers, { history: "push" });
  return {
    filters: Object.fromEntries(Object.entries(filters).filter(([, value]) => value)),
    isFiltered: Object.values(filters).some(Boolean),
    setFilters: (changes) => void setFilters(changes),
    ...useSelection(selection),
  };
}
