import { useMutation, useQueryClient, type UseMutationResult } from "@tanstack/react-query";
import { useState } from "react";
import type { ApiClient, ApiError } from "./api-client";
import { useApi } from "./api-provider";

export type Action<Input, Answer> = UseMutationResult<Answer, ApiError, Input>;

/** `crypto.randomUUID` is missing on a plain http origin. */
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * A change through the API, after which the queries of `nouns` are read again. `idempotencyKey` stays the same until one
 * succeeds, so that a double click, or a repeat after a lost answer, does the deed once.
 */
export function useAction<Input, Answer>(
  nouns: string[],
  send: (api: ApiClient, input: Input, idempotencyKey: string) => Promise<Answer>,
): Action<Input, Answer> {
  const api = useApi();
  const queryClient = useQueryClient();
  const [key, setKey] = useState(newKey);
  return useMutation({
    mutationFn: (input) => send(api, input, key),
    onSuccess: () => setKey(newKey()),
    onSettled(): void {
      for (const noun of nouns) void queryClient.invalidateQueries({ queryKey: [noun] });
    },
  });
}
