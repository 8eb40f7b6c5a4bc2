import { useQuery, type UseQueryOptions, type UseQueryResult } from "@tanstack/react-query";
import type { ApiError } from "./api-client";
import { useApi } from "./api-provider";
import type { Noun } from "./nouns";
import type { Answer, OnlyParams, Params, ReadRoute } from "./operations";

/** One GET, shared by all who ask for the same. */
export function useRead<R extends ReadRoute, Passed extends Params<R>, Selected = Answer<R>>(
  noun: Noun,
  route: R,
  params: OnlyParams<R, Passed>,
  options: Omit<UseQueryOptions<Answer<NoInfer<R>>, ApiError, Selected>, "queryKey" | "queryFn"> = {},
): UseQueryResult<NoInfer<Selected>> {
  const api = useApi();
  return useQuery({
    queryKey: [noun, "read", route, params],
    queryFn: ({ signal }) => api.get(route, params, signal),
    ...options,
  });
}
