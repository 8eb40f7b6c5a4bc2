import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { path, type ApiClient } from "@/lib/client/api-client";
import { useApi } from "@/lib/client/api-provider";
import { LIVE_INTERVAL_MS, liveUnlessRefused } from "@/lib/client/live";
import { useAction, type Action } from "@/lib/client/use-action";
import type { Delivery, EndpointRetry } from "@/lib/contracts/deliveries";
import { LIMITS } from "@/lib/contracts/limits";
import type { Page } from "@/lib/contracts/pages";
import type { BulkReplay, BulkReplayPreview } from "@/lib/contracts/replays";
import { mayChange } from "./deliveries";
import type { LiveEndpoint } from "./endpoints";

/** How far back a recovery looks, unless it is told otherwise. */
export const RECENT_DAYS = 7;
const MISSED_INTERVAL_MS = 10_000;

export interface ReplayRange {
  since: string;
  until?: string | null;
  outside_window?: boolean;
}

export function recentStart(): string {
  return new Date(Date.now() - RECENT_DAYS * 86_400_000).toISOString();
}

function preview(api: ApiClient, id: string, range: ReplayRange): Promise<BulkReplayPreview> {
  return api.send("POST", path`/v1/webhook-endpoints/${id}/replays`, { ...range, dry_run: true });
}

export function useRecoveryPreview(id: string, range: ReplayRange | null): UseQueryResult<BulkReplayPreview | null> {
  const api = useApi();
  return useQuery({
    queryKey: ["recovery-preview", id, range],
    queryFn: () => range && preview(api, id, range),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

/** What the endpoint has missed lately. The API counts only for an active one. */
export function useMissed(
  { id, active, activity }: LiveEndpoint,
  { enabled = true } = {},
): UseQueryResult<BulkReplayPreview> {
  const api = useApi();
  return useQuery({
    queryKey: ["endpoints", "missed", id, { drained: activity.pending === 0 }],
    queryFn: () => preview(api, id, { since: recentStart() }),
    placeholderData: keepPreviousData,
    refetchInterval: MISSED_INTERVAL_MS,
    gcTime: 0,
    enabled: enabled && active,
  });
}

/** The newest few, newest first. */
export function useBulkReplays(endpointId: string): UseQueryResult<BulkReplay[]> {
  const api = useApi();
  return useQuery({
    queryKey: ["bulk-replays", "of-endpoint", endpointId],
    queryFn: ({ signal }) =>
      api.get<Page<BulkReplay>>(path`/v1/webhook-endpoints/${endpointId}/replays`, { limit: 10 }, signal),
    select: (page) => page.data,
    refetchInterval: liveUnlessRefused,
  });
}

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
export function useReplayOutcome({ id, status }: BulkReplay): UseQueryResult<ReplayOutcome> {
  const api = useApi();
  return useQuery({
    queryKey: ["bulk-replays", "outcome", id, status],
    queryFn: ({ signal }) => countOutcome(api, id, signal),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (status !== "running" && state.data?.pending === 0 ? false : LIVE_INTERVAL_MS),
  });
}

export function useStartBulkReplay(id: string): Action<ReplayRange & { reason: string }, BulkReplay> {
  return useAction(["bulk-replays", "endpoints"], (api, input, key) =>
    api.send("POST", path`/v1/webhook-endpoints/${id}/replays`, input, key),
  );
}

export function useCancelBulkReplay(id: string): Action<void, BulkReplay> {
  return useAction(["bulk-replays", "endpoints"], (api) => api.send("POST", path`/v1/bulk-replays/${id}/cancel`));
}

export function useRetryEndpoint(id: string): Action<void, EndpointRetry> {
  return useAction(["endpoints"], (api) => api.send("POST", path`/v1/webhook-endpoints/${id}/retry`));
}
