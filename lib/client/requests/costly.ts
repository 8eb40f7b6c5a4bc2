import type { QueryFunctionContext } from "@tanstack/react-query";
import type { ApiError } from "./api-client";
import { liveUnlessRefused } from "./live";

/** A costly count rests this many times as long as it took, so that watching it takes little of the database's time. */
const REST_FACTOR = 10;

export type Timed<Counts> = Counts & { tookMs: number };

interface CostlyLive<Counts> {
  queryFn(context: QueryFunctionContext): Promise<Timed<Counts>>;
  refetchInterval(query: { state: { data?: Timed<Counts>; error: ApiError | null } }): number | false;
}

/** The options of a query whose cost grows with the history. It is live while `mayChange`, and slower the longer it takes. */
export function costlyLive<Counts extends object>(
  count: (signal: AbortSignal) => Promise<Counts>,
  mayChange: (counts: Counts) => boolean = () => true,
): CostlyLive<Counts> {
  return {
    async queryFn({ signal }): Promise<Timed<Counts>> {
      const startedAt = performance.now();
      return { ...(await count(signal)), tookMs: performance.now() - startedAt };
    },
    refetchInterval({ state }): number | false {
      const shortest = liveUnlessRefused({ state });
      if (shortest === false || !state.data) return shortest;
      return mayChange(state.data) && Math.max(shortest, state.data.tookMs * REST_FACTOR);
    },
  };
}
