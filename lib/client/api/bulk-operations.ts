import { keepPreviousData, skipToken, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ApiClient } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { costlyLive } from "@/lib/client/requests/costly";
import { DELIVERY_NOUNS, type Noun } from "@/lib/client/requests/nouns";
import { asTyped } from "@/lib/client/requests/operations";
import { useCustomAction, type Action } from "@/lib/client/requests/use-action";
import type { Filters } from "@/lib/client/requests/use-live-log";
import type {
  BulkAction,
  BulkOperation,
  BulkOperationPreview,
  BulkOperationWithOutcome,
} from "@/lib/contracts/history/bulk-operations";

/** It answers with a preview if `dry_run` is set, and otherwise with the operation that it started. */
const START = "POST /v1/bulk-operations";

/** What goes stale when an operation is started, stopped or undone. */
export const OPERATION_NOUNS: Noun[] = ["bulk-operations", "endpoints", ...DELIVERY_NOUNS];

/** What a preview counts and an operation then does. The filter's times are fixed ones, so both read it alike. */
export interface OperationPlan {
  action: BulkAction;
  filter: Filters;
  outside_window?: boolean;
}

function preview(api: ApiClient, plan: OperationPlan): Promise<BulkOperationPreview> {
  return api.send(START, {}, asTyped({ ...plan, dry_run: true })) as Promise<BulkOperationPreview>;
}

/** A dry run that is kept up to date. One that searches payloads is too costly to repeat on a timer. */
function useDryRun(plan: OperationPlan | null, keepsLast: boolean): UseQueryResult<BulkOperationPreview> {
  const api = useApi();
  return useQuery({
    queryKey: ["bulk-operations", "preview", plan],
    ...(plan
      ? costlyLive(
          () => preview(api, plan),
          () => !plan.filter.q,
        )
      : { queryFn: skipToken }),
    placeholderData: keepsLast ? keepPreviousData : undefined,
    refetchOnWindowFocus: !plan?.filter.q,
    gcTime: 0,
  });
}

/** What an operation would do now. While another plan is counted the last counts stay, so that the form does not jump. */
export function useOperationPreview(plan: OperationPlan | null): UseQueryResult<BulkOperationPreview> {
  return useDryRun(plan, true);
}

/** How many deliveries match, or undefined while that is not known. Every action counts them, and `cancel` checks least. */
export function useMatchCount(filter: Filters | null): number | undefined {
  const { data, error } = useDryRun(filter && { action: "cancel", filter }, false);
  return error ? undefined : data?.matched;
}

export function useStartOperation(): Action<OperationPlan & { reason: string }, BulkOperation> {
  return useCustomAction(
    OPERATION_NOUNS,
    (api, input, key) => api.send(START, {}, asTyped(input), { key }) as Promise<BulkOperation>,
  );
}

/** An operation with what became of its deliveries. It is live until they are all over. */
export function useOperation(id: string): UseQueryResult<BulkOperationWithOutcome> {
  const api = useApi();
  return useQuery({
    queryKey: ["bulk-operations", "outcome", id],
    ...costlyLive(
      (signal) => api.get("GET /v1/bulk-operations/{id}", { id }, signal),
      ({ status, outcome }) => status === "running" || outcome.pending + outcome.retrying > 0,
    ),
  });
}
