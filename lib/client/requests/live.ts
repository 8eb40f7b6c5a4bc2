import type { ApiError } from "./api-client";

/** How often a live view asks again. React Query stops asking while the tab is hidden. */
export const LIVE_INTERVAL_MS = 1000;

/** For totals, which cost more to count than a page of the log, and which nobody waits on. */
export const SUMMARY_INTERVAL_MS = 3 * LIVE_INTERVAL_MS;

/** A `refetchInterval`. Asking again cannot mend a request that was refused, unless it was only one too many. */
export function liveUnlessRefused({ state }: { state: { error: ApiError | null } }): number | false {
  const status = state.error?.status ?? 200;
  return status >= 400 && status < 500 && status !== 429 ? false : LIVE_INTERVAL_MS;
}

/** The options of a query for totals. */
export const SUMMARY = { refetchInterval: SUMMARY_INTERVAL_MS };

/** How long the pages of a list outlast its screen, so that Back finds them. */
export const KEPT_FOR_BACK_MS = 30 * 60_000;
