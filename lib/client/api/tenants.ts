import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useApi } from "@/lib/client/api-provider";
import type { Page } from "@/lib/contracts/pages";
import type { Tenant } from "@/lib/contracts/tenants";

const SUGGESTIONS = 8;

export function useTenantSearch(text: string): UseQueryResult<Page<Tenant>> {
  const api = useApi();
  return useQuery({
    queryKey: ["tenants", "search", text],
    queryFn: ({ signal }) => api.get<Page<Tenant>>("/v1/tenants", { q: text || null, limit: SUGGESTIONS }, signal),
    placeholderData: keepPreviousData,
  });
}
