import { useQuery, type UseQueryOptions, type UseQueryResult } from "@tanstack/react-query";
import type { ApiError, QueryValues } from "./api-client";
import { useApi } from "./api-provider";

/** One GET, shared by all who ask for the same. `noun` begins its query key. */
export function useRead<Answer, Selected = Answer>(
  noun: string,
  route: string,
  query: QueryValues = {},
  options: Omit<UseQueryOptions<Answer, ApiError, Selected>, "queryKey" | "queryFn"> = {},
): UseQueryResult<Selected> {
  const api = useApi();
  return useQuery({
    queryKey: [noun, "read", route, query],
    queryFn: ({ signal }) => api.get<Answer>(route, query, signal),
    ...options,
  });
}
