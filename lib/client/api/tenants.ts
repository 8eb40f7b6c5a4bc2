import { keepPreviousData, type UseQueryResult } from "@tanstack/react-query";
import { useRead } from "@/lib/client/requests/use-read";
import type { Page } from "@/lib/contracts/common/pages";
import type { Tenant } from "@/lib/contracts/access/tenants";

const SUGGESTIONS = 8;

export function useTenantSearch(text: string): UseQueryResult<Page<Tenant>> {
  const params = { q: text || null, limit: SUGGESTIONS };
  return useRead("tenants", "GET /v1/tenants", params, { placeholderData: keepPreviousData });
}
