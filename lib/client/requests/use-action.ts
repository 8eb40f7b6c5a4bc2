import { useMutation, useQueryClient, type UseMutationResult } from "@tanstack/react-query";
import { useState } from "react";
import type { ApiClient, ApiError } from "./api-client";
import { useApi } from "./api-provider";
import type { Noun } from "./nouns";
import type { Answer, Body, OnlyParams, Params, WriteRoute } from "./operations";

export type Action<Input, Result> = UseMutationResult<Result, ApiError, Input>;

/** `[noun, "list"]` is for a deletion: the thing's own query would now be refused. */
type Stale = (Noun | [Noun, "list"])[];

/** `crypto.randomUUID` is missing on a plain http origin. */
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * A change through the API, after which the queries of `nouns` are read again. `idempotencyKey` stays the same until one
 * succeeds, so that a double click, or a repeat after a lost answer, does the deed once.
 */
export function useCustomAction<Input = void, Result = void>(
  nouns: Stale,
  send: (api: ApiClient, input: Input, idempotencyKey: string) => Promise<Result>,
): Action<Input, Result> {
  const api = useApi();
  const queryClient = useQueryClient();
  const [key, setKey] = useState(newKey);
  return useMutation({
    mutationFn: (input) => send(api, input, key),
    onSuccess: () => setKey(newKey()),
    onSettled(): void {
      for (const noun of nouns) void queryClient.invalidateQueries({ queryKey: [noun].flat() });
    },
  });
}

/** The usual action: one request, whose body is what `mutate` is given. */
export function useAction<R extends WriteRoute, Passed extends Params<R>>(
  nouns: Stale,
  route: R,
  params: OnlyParams<R, Passed>,
): Action<Body<R>, Answer<R>> {
  return useCustomAction(nouns, (api, body, key) => api.send(route, params, body, { key }));
}
