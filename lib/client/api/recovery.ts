import { keepPreviousData, skipToken, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ApiClient } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { costlyLive } from "@/lib/client/requests/costly";
import { liveUnlessRefused } from "@/lib/client/requests/live";
import { DELIVERY_NOUNS } from "@/lib/client/requests/nouns";
import type { Body } from "@/lib/client/requests/operations";
import { useAction, useCustomAction, type Action } from "@/lib/client/requests/use-action";
import { useRead } from "@/lib/client/requests/use-read";
import type { EndpointRetry, Delivery } from "@/lib/contracts/history/deliveries";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import type { Page } from "@/lib/contracts/common/pages";
import type { BulkReplay, BulkReplayPreview } from "@/lib/contracts/history/replays";
import { OPERATION_NOUNS } from "./bulk-operations";

/** How far back a recovery looks, unless it is told otherwise. */
export const RECENT_DAYS = 7;

/** It answers with a preview if `dry_run` is set, and otherwise with the replay that it started. */
const BULK_REPLAY = "POST /v1/webhook-endpoints/{id}/replays";

export type ReplayRange = Pick<Body<typeof BULK_REPLAY>, "since" | "until" | "outside_window" | "type" | "missing">;

/** What the user wants recovered. Which deliveries that means is the server's to decide, when it is asked. */
export type Recovery = Omit<Body<typeof BULK_REPLAY>, "dry_run">;

export function recentStart(): string {
  return new Date(Date.now() - RECENT_DAYS * 86_400_000).toISOString();
}

function preview(api: ApiClient, id: string, range: ReplayRange): Promise<BulkReplayPreview> {
  return api.send(BULK_REPLAY, { id }, { ...range, dry_run: true }) as Promise<BulkReplayPreview>;
}

/** What a recovery would send now. While the range is not whole, the last counts stay, so that the form does not jump. */
export function useRecoveryPreview(id: string, range: ReplayRange | null): UseQueryResult<BulkReplayPreview> {
  const api = useApi();
  return useQuery({
    queryKey: ["recovery-preview", id, range],
    ...(range ? costlyLive(() => preview(api, id, range)) : { queryFn: skipToken }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

/**
 * What an active endpoint has missed lately. It is live while that is anything. Otherwise it is counted again only when it is
 * enabled again, when the endpoint is changed, and after a recovery.
 */
export function useMissed(
  { id, active }: Endpoint,
  { enabled = true, lastRecoveryId }: { enabled?: boolean; lastRecoveryId?: string } = {},
): UseQueryResult<BulkReplayPreview> {
  const api = useApi();
  return useQuery({
    queryKey: ["endpoints", "missed", id, lastRecoveryId],
    ...costlyLive(
      () => preview(api, id, { since: recentStart() }),
      ({ failed, waiting }) => failed + waiting > 0,
    ),
    refetchOnWindowFocus: false,
    gcTime: 0,
    enabled: enabled && active,
  });
}

/** The newest few, newest first. */
export function useBulkReplays(id: string): UseQueryResult<BulkReplay[]> {
  const options = { select: (page: Page<BulkReplay>): BulkReplay[] => page.data, refetchInterval: liveUnlessRefused };
  return useRead("bulk-operations", "GET /v1/webhook-endpoints/{id}/replays", { id, limit: 10 }, options);
}

export function useStartBulkReplay(id: string): Action<Recovery, BulkReplay> {
  return useCustomAction(
    OPERATION_NOUNS,
    (api, input, key) => api.send(BULK_REPLAY, { id }, input, { key }) as Promise<BulkReplay>,
  );
}

export function useRetryEndpoint(id: string): Action<void, EndpointRetry> {
  return useAction(["endpoints"], "POST /v1/webhook-endpoints/{id}/retry", { id });
}

/** Makes one delivery due, or without one all that wait on the endpoint. */
export function useRetryNow(endpointId: string): Action<string | undefined, Delivery | EndpointRetry> {
  return useCustomAction(DELIVERY_NOUNS, async (api, id) =>
    id
      ? api.send("POST /v1/deliveries/{id}/retry", { id }, undefined)
      : api.send("POST /v1/webhook-endpoints/{id}/retry", { id: endpointId }, undefined),
  );
}
