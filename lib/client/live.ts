import type { ApiError } from "./api-client";

/** How often a live view asks again. React Query stops asking while the tab is hidden. */
export const LIVE_INTERVAL_MS = 1000;

/** A `refetchInterval`. Asking again cannot mend a request that was refused. */
export function liveUnlessRefused({ state }: { state: { error: ApiError | null } }): number | false {
  return state.error && state.error.status >= 400 && state.error.status < 500 ? false : LIVE_INTERVAL_MS;
}
