import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useApi } from "@/lib/client/requests/api-provider";
import { readPages } from "@/lib/client/requests/read-pages";
import { DEFAULT_POLICY } from "@/lib/contracts/policies/built-in-policies";
import type { NamedPolicy } from "@/lib/contracts/policies/named-policy";

function inReadingOrder(a: NamedPolicy, b: NamedPolicy): number {
  const rank = ({ name, built_in }: NamedPolicy): number => (name === DEFAULT_POLICY ? 0 : built_in ? 1 : 2);
  return rank(a) - rank(b) || a.name.localeCompare(b.name);
}

/** Every policy: the default, the other built-in ones, then the custom ones. */
export function usePolicies(): UseQueryResult<NamedPolicy[]> {
  const api = useApi();
  return useQuery({
    queryKey: ["policies", "all"],
    queryFn: async ({ signal }) =>
      (await readPages(api, "GET /v1/delivery-policies", {}, { signal })).data.sort(inReadingOrder),
  });
}
