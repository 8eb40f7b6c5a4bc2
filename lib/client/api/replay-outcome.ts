import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ApiClient } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { LIVE_INTERVAL_MS, SUMMARY_INTERVAL_MS } from "@/lib/client/requests/live";
import { readPages } from "@/lib/client/requests/read-pages";
import { LIMITS } from "@/lib/contracts/common/limits";
import type { BulkReplay } from "@/lib/contracts/history/replays";
import { mayChange } from "./deliveries";

export interface ReplayOutcome {
  delivered: number;
  failed: number;
  pending: number;
  /** False when there are more deliveries than were counted. */
  complete: boolean;
  lastDiagnosis: string | null;
}

const OUTCOME_PAGES = 4;

async function countOutcome(api: ApiClient, replay_id: string, signal: AbortSignal): Promise<ReplayOutcome> {
  const options = { signal, most: OUTCOME_PAGES };
  const { data: deliveries, next_cursor } = await readPages(api, "GET /v1/deliveries", { replay_id }, options);
  return {
    delivered: deliveries.filter(({ status }) => status === "delivered").length,
    failed: deliveries.filter(({ status }) => status === "failed").length,
    pending: deliveries.filter(mayChange).length,
    complete: next_cursor === null,
    lastDiagnosis: deliveries.find(({ diagnosis }) => diagnosis !== null)?.diagnosis ?? null,
  };
}

/** What became of a bulk replay's newest deliveries. It is live until they are all over. */
export function useReplayOutcome({ id, status, replayed }: BulkReplay): UseQueryResult<ReplayOutcome> {
  const api = useApi();
  return useQuery({
    queryKey: ["bulk-replays", "outcome", id, status],
    queryFn: ({ signal }) => countOutcome(api, id, signal),
    placeholderData: keepPreviousData,
    refetchInterval({ state }): number | false {
      if (status !== "running" && state.data?.pending === 0) return false;
      return replayed > LIMITS.pageSize ? SUMMARY_INTERVAL_MS : LIVE_INTERVAL_MS;
    },
  });
}
