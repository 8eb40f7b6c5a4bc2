import { hashKey, skipToken, useQuery, useQueryClient, type QueryKey } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { isReturning } from "@/lib/client/browser/history-steps";
import { KEPT_FOR_BACK_MS } from "./live";

/** State that belongs to a key. It starts as null, except that Back and Forward find it as it was left. */
export function useRemembered<Value>(queryKey: QueryKey): [Value | null, (value: Value | null) => void] {
  const client = useQueryClient();
  const key = hashKey(queryKey);
  const onArrival = (): { key: string; value: Value | null } => ({
    key,
    value: isReturning() ? (client.getQueryData<Value>(queryKey) ?? null) : null,
  });
  const [state, setState] = useState(onArrival);
  const current = state.key === key ? state : onArrival();
  if (current !== state) setState(current);

  // Nothing is fetched. The cache keeps what is watched, and counts its time from when the page is left.
  useQuery({ queryKey, queryFn: skipToken, gcTime: KEPT_FOR_BACK_MS, notifyOnChangeProps: [] });
  useEffect(() => void client.setQueryData(JSON.parse(current.key) as QueryKey, current.value), [client, current]);

  return [current.value, (value): void => setState({ key, value })];
}
