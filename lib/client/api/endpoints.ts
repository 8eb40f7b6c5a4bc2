import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { path } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { bodyWithJson } from "@/lib/client/text/json-text";
import { liveUnlessRefused, SUMMARY_INTERVAL_MS } from "@/lib/client/requests/live";
import { readAllPages } from "@/lib/client/requests/read-all-pages";
import { useAction, type Action } from "@/lib/client/requests/use-action";
import { usePagedList, type PagedList } from "@/lib/client/requests/use-paged-list";
import { useRead } from "@/lib/client/requests/use-read";
import type { Delivery } from "@/lib/contracts/history/deliveries";
import type { Endpoint, FailingEndpoints } from "@/lib/contracts/endpoints/endpoints";
import type { PublishedEvent } from "@/lib/contracts/history/events";
import type { NamedPolicy } from "@/lib/contracts/policies/named-policy";
import type { Activity } from "@/lib/contracts/history/statistics";

export type LiveEndpoint = Endpoint & { activity: Activity };

/** A request's fields as they were typed. The server checks them. */
export type EndpointFields = Partial<Record<keyof Endpoint | "secret" | "pending", unknown>> & {
  /** JSON text, so that a number too large to keep is refused and not rounded. */
  metadata?: string | null;
};

export function useEndpoints(filters: { tenant_id?: string | null; q?: string | null }): PagedList<LiveEndpoint> {
  const query = { ...filters, include_activity: true };
  return usePagedList("endpoints", "/v1/webhook-endpoints", query, { refetchInterval: SUMMARY_INTERVAL_MS });
}

/** Every endpoint that an event of this tenant could go to. */
export function useTenantEndpoints(tenantId: string): UseQueryResult<Endpoint[]> {
  const api = useApi();
  return useQuery({
    queryKey: ["endpoints", "of-tenant", tenantId],
    queryFn: ({ signal }) => readAllPages<Endpoint>(api, "/v1/webhook-endpoints", { tenant_id: tenantId }, signal),
  });
}

export function useEndpoint(id: string, { live = true } = {}): UseQueryResult<LiveEndpoint> {
  const options = { refetchInterval: liveUnlessRefused, enabled: live };
  return useRead<LiveEndpoint>("endpoints", path`/v1/webhook-endpoints/${id}`, { include_activity: true }, options);
}

export function useEndpointPolicy({ policy }: Endpoint): UseQueryResult<NamedPolicy> {
  return useRead("policies", path`/v1/delivery-policies/${policy}`);
}

export function useLastFailure({ id, tenant_id }: Endpoint): UseQueryResult<Delivery | null> {
  const select = ({ data }: FailingEndpoints): Delivery | null =>
    data.find(({ endpoint }) => endpoint.id === id)?.last_failure ?? null;
  return useRead(
    "endpoints",
    "/v1/stats/failing-endpoints",
    { tenant_id },
    { select, refetchInterval: SUMMARY_INTERVAL_MS },
  );
}

export function useCreateEndpoint(): Action<EndpointFields, { id: string }> {
  return useAction(["endpoints", "tenants"], async (api, fields, key) => {
    // The answer also holds the secret, which must not linger in the cache.
    const { id } = await api.send<Endpoint>("POST", "/v1/webhook-endpoints", fields, key);
    return { id };
  });
}

export function useChangeEndpoint(id: string): Action<EndpointFields, Endpoint> {
  return useAction(["endpoints"], (api, { metadata, ...fields }) =>
    api.send(
      "PATCH",
      path`/v1/webhook-endpoints/${id}`,
      metadata === undefined ? fields : bodyWithJson(fields, { metadata }),
    ),
  );
}

/** It refreshes no endpoint query, since the page's own would now be refused. */
export function useDeleteEndpoint(id: string): Action<void, void> {
  return useAction(["tenants"], (api) => api.send("DELETE", path`/v1/webhook-endpoints/${id}`));
}

export function useSendTest(id: string): Action<{ type: string | null }, PublishedEvent> {
  return useAction([], (api, input, key) => api.send("POST", path`/v1/webhook-endpoints/${id}/test`, input, key));
}
