import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ApiClient } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { LIVE_INTERVAL_MS, SUMMARY_INTERVAL_MS } from "@/lib/client/requests/live";
import type { Delivery } from "@/lib/contracts/history/deliveries";
import { LIMITS } from "@/lib/contracts/common/limits";
import type { Page } from "@/lib/contracts/common/pages";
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
  const deliveries: Delivery[] = [];
  let cursor: string | null = null;
  for (let pages = 0; pages < OUTCOME_PAGES && (pages === 0 || cursor !== null); pages += 1) {
    const page: Page<Delivery> = await api.get("/v1/deliveries", { replay_id, cursor, limit: LIMITS.pageSize }, signal);
    deliveries.push(...page.data);
    cursor = page.next_cursor;
  }
  return {
    delivered: deliveries.filter(({ status }) => status === "delivered").length,
    failed: deliveries.filter(({ status }) => status === "failed").length,
    pending: deliveries.filter(mayChange).length,
    complete: cursor === null,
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
