import { skipToken, useQuery, type QueryClient } from "@tanstack/react-query";

// Whether to say that an action's result is that of an earlier try. The action's form is often gone by then, so this is kept
// in the query cache, which outlives it.

const KEY = ["earlier-answer"];

export function showEarlierAnswer(queryClient: QueryClient, shown: boolean): void {
  queryClient.setQueryData(KEY, shown);
}

export function useIsEarlierAnswerShown(): boolean {
  return useQuery({ queryKey: KEY, queryFn: skipToken, initialData: false }).data === true;
}
