import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { path, type ApiClient } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { liveUnlessRefused } from "@/lib/client/requests/live";
import { useAction, type Action } from "@/lib/client/requests/use-action";
import { useRead } from "@/lib/client/requests/use-read";
import type { EndpointRetry } from "@/lib/contracts/history/deliveries";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import type { Page } from "@/lib/contracts/common/pages";
import type { BulkReplay, BulkReplayPreview } from "@/lib/contracts/history/replays";

/** How far back a recovery looks, unless it is told otherwise. */
export const RECENT_DAYS = 7;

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
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
}

/**
 * What an active endpoint has missed lately. Counting is costly, so it is not live: it is repeated when it is enabled
 * again, when the endpoint is changed, and after a recovery.
 */
export function useMissed(
  { id, active }: Endpoint,
  { enabled = true, lastRecoveryId }: { enabled?: boolean; lastRecoveryId?: string } = {},
): UseQueryResult<BulkReplayPreview> {
  const api = useApi();
  return useQuery({
    queryKey: ["endpoints", "missed", id, lastRecoveryId],
    queryFn: () => preview(api, id, { since: recentStart() }),
    refetchOnWindowFocus: false,
    gcTime: 0,
    enabled: enabled && active,
  });
}

/** The newest few, newest first. */
export function useBulkReplays(endpointId: string): UseQueryResult<BulkReplay[]> {
  const options = { select: (page: Page<BulkReplay>): BulkReplay[] => page.data, refetchInterval: liveUnlessRefused };
  return useRead("bulk-replays", path`/v1/webhook-endpoints/${endpointId}/replays`, { limit: 10 }, options);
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
