import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { path } from "@/lib/client/api-client";
import { useApi } from "@/lib/client/api-provider";
import { liveUnlessRefused, SUMMARY_INTERVAL_MS } from "@/lib/client/live";
import { useAction, type Action } from "@/lib/client/use-action";
import { usePagedList, type PagedList } from "@/lib/client/use-paged-list";
import type { Delivery } from "@/lib/contracts/deliveries";
import type { Endpoint, FailingEndpoints } from "@/lib/contracts/endpoints";
import type { PublishedEvent } from "@/lib/contracts/events";
import type { NamedPolicy } from "@/lib/contracts/policies";
import type { Activity } from "@/lib/contracts/statistics";

export type LiveEndpoint = Endpoint & { activity: Activity };

/** A request's fields as they were typed. The server checks them. */
export type EndpointFields = Partial<Record<keyof Endpoint | "secret" | "pending", unknown>>;

export function useEndpoints(filters: { tenant_id?: string | null; q?: string | null }): PagedList<LiveEndpoint> {
  const query = { ...filters, include_activity: true };
  return usePagedList("endpoints", "/v1/webhook-endpoints", query, { refetchInterval: SUMMARY_INTERVAL_MS });
}

export function useEndpoint(id: string, { live = true } = {}): UseQueryResult<LiveEndpoint> {
  const api = useApi();
  return useQuery({
    queryKey: ["endpoints", "one", id],
    queryFn: ({ signal }) =>
      api.get<LiveEndpoint>(path`/v1/webhook-endpoints/${id}`, { include_activity: true }, signal),
    refetchInterval: liveUnlessRefused,
    enabled: live,
  });
}

export function useEndpointPolicy({ policy }: Endpoint): UseQueryResult<NamedPolicy> {
  const api = useApi();
  return useQuery({
    queryKey: ["policies", "of-endpoint", policy],
    queryFn: ({ signal }) => api.get<NamedPolicy>(path`/v1/delivery-policies/${policy}`, {}, signal),
  });
}

export function useLastFailure({ id, tenant_id }: Endpoint): UseQueryResult<Delivery | null> {
  const api = useApi();
  return useQuery({
    queryKey: ["endpoints", "last-failure", tenant_id],
    queryFn: ({ signal }) => api.get<FailingEndpoints>("/v1/stats/failing-endpoints", { tenant_id }, signal),
    select: ({ data }) => data.find(({ endpoint }) => endpoint.id === id)?.last_failure ?? null,
    refetchInterval: SUMMARY_INTERVAL_MS,
  });
}

export function useCreateEndpoint(): Action<EndpointFields, { id: string }> {
  return useAction(["endpoints", "tenants"], async (api, fields, key) => {
    // The answer also holds the secret, which must not linger in the cache.
    const { id } = await api.send<Endpoint>("POST", "/v1/webhook-endpoints", fields, key);
    return { id };
  });
}

export function useChangeEndpoint(id: string): Action<EndpointFields, Endpoint> {
  return useAction(["endpoints"], (api, fields) => api.send("PATCH", path`/v1/webhook-endpoints/${id}`, fields));
}

/** It refreshes no endpoint query, since the page's own would now be refused. */
export function useDeleteEndpoint(id: string): Action<void, void> {
  return useAction(["tenants"], (api) => api.send("DELETE", path`/v1/webhook-endpoints/${id}`));
}

export function useSendTest(id: string): Action<{ type: string | null }, PublishedEvent> {
  return useAction([], (api, input, key) => api.send("POST", path`/v1/webhook-endpoints/${id}/test`, input, key));
}
