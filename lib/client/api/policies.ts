import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { path } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { readAllPages } from "@/lib/client/requests/read-all-pages";
import { useAction, type Action } from "@/lib/client/requests/use-action";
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
      (await readAllPages<NamedPolicy>(api, "/v1/delivery-policies", {}, signal)).sort(inReadingOrder),
  });
}

/** Changes the policy of that name, or without a name makes one. */
export function useSavePolicy(name?: string): Action<object, NamedPolicy> {
  return useAction(["policies"], (api, fields, key) =>
    name === undefined
      ? api.send("POST", "/v1/delivery-policies", fields, key)
      : api.send("PATCH", path`/v1/delivery-policies/${name}`, fields),
  );
}

export function useDeletePolicy(name: string): Action<void, unknown> {
  return useAction(["policies"], (api) => api.send("DELETE", path`/v1/delivery-policies/${name}`));
}
