import { keepPreviousData, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { path } from "@/lib/client/requests/api-client";
import { SUMMARY_INTERVAL_MS } from "@/lib/client/requests/live";
import { useAction, type Action } from "@/lib/client/requests/use-action";
import { usePagedList, type PagedList } from "@/lib/client/requests/use-paged-list";
import { useRead } from "@/lib/client/requests/use-read";
import type { Page } from "@/lib/contracts/common/pages";
import type { PutTenantInput, Tenant } from "@/lib/contracts/access/tenants";

const SUGGESTIONS = 8;

export function useTenantSearch(text: string): UseQueryResult<Page<Tenant>> {
  const query = { q: text || null, limit: SUGGESTIONS };
  return useRead<Page<Tenant>>("tenants", "/v1/tenants", query, { placeholderData: keepPreviousData });
}

export function useTenants(text: string): PagedList<Tenant> {
  const query = { q: text || null, include_activity: true };
  return usePagedList("tenants", "/v1/tenants", query, { refetchInterval: SUMMARY_INTERVAL_MS });
}

export function useTenant(id: string): UseQueryResult<Tenant> {
  return useRead("tenants", path`/v1/tenants/${id}`);
}

export function useRenameTenant(id: string): Action<PutTenantInput, Tenant> {
  return useAction(["tenants", "endpoints"], (api, input) => api.send("PUT", path`/v1/tenants/${id}`, input));
}

export function useEraseTenant(id: string): Action<void, void> {
  const queryClient = useQueryClient();
  return useAction([], async (api) => {
    await api.send("DELETE", path`/v1/tenants/${id}`);
    // Only the list: the panel would ask for the tenant that has gone.
    void queryClient.invalidateQueries({ queryKey: ["tenants", "list"] });
  });
}
