import { hashKey } from "@tanstack/react-query";
import { useCallback, useState } from "react";
import type { Filters } from "@/lib/client/requests/use-live-log";
import { LIMITS } from "@/lib/contracts/common/limits";

/** As many as the API's `ids` filter takes. */
export const MOST_TICKS = LIMITS.pageSize;

export interface Ticks {
  ids: ReadonlySet<string>;
  /** Ticks or unticks those rows. Any that would go past `MOST_TICKS` stay unticked. */
  set: (ids: Iterable<string>, ticked: boolean) => void;
}

/** The rows that are ticked. They stay so while rows come and go, until the log is filtered differently. */
export function useTicks(filters: Filters): Ticks {
  const view = hashKey([filters]);
  const [state, setState] = useState({ view, ids: new Set<string>() });
  if (state.view !== view) setState({ view, ids: new Set() });

  const set = useCallback<Ticks["set"]>((changed, ticked) => {
    setState((last) => {
      const ids = new Set(last.ids);
      for (const id of changed) {
        if (!ticked) ids.delete(id);
        else if (ids.size < MOST_TICKS) ids.add(id);
      }
      return { ...last, ids };
    });
  }, []);

  return { ids: state.ids, set };
}
