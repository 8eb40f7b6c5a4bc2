import { useMutation, useQueryClient, type UseMutationResult } from "@tanstack/react-query";
import { useRef, useState } from "react";
import type { ProblemCode } from "@/lib/contracts/common/problems";
import { type ApiClient, ApiError } from "./api-client";
import { useApi } from "./api-provider";
import { showEarlierAnswer } from "./earlier-answer";
import type { Noun } from "./nouns";
import type { Answer, Body, OnlyParams, Params, WriteRoute } from "./operations";

export type Action<Input, Result> = UseMutationResult<Result, ApiError, Input> & {
  /** A try got no answer, so it may have been done. */
  isInDoubt: boolean;
};

/** `[noun, "list"]` is for a deletion: the thing's own query would now be refused. */
export type Stale = (Noun | [Noun, "list"])[];

type Try<Result> = (api: ApiClient) => Promise<Result>;

/** `crypto.randomUUID` is missing on a plain http origin. */
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export function isRefusal(error: unknown, code: ProblemCode): boolean {
  return error instanceof ApiError && error.problem?.code === code;
}

/** Whether the server may have done the deed all the same. */
export function isUnanswered({ status }: ApiError): boolean {
  return status === 0 || status >= 500;
}

/** A key that is taken belongs to one of the unanswered tries. Repeating that one does nothing but fetch its answer. */
async function answerToAny<Result>(
  api: ApiClient,
  latest: Try<Result>,
  [earlier, ...rest]: Try<Result>[],
  onEarlier: () => void,
): Promise<Result> {
  try {
    return await latest(api);
  } catch (error) {
    if (!earlier || !isRefusal(error, "idempotency_conflict")) throw error;
    const result = await answerToAny(api, earlier, rest, onEarlier);
    onEarlier();
    return result;
  }
}

/**
 * A change through the API, after which the queries of `nouns` are read again. While one runs, a second call joins it.
 * `idempotencyKey` stays the same until one succeeds, so that a repeat after a lost answer does the deed once. If the
 * input was edited in between, the result is that of the try which went through, and the page says so.
 */
export function useCustomAction<Input = void, Result = void>(
  nouns: Stale,
  send: (api: ApiClient, input: Input, idempotencyKey: string, isInDoubt: boolean) => Promise<Result>,
): Action<Input, Result> {
  const api = useApi();
  const queryClient = useQueryClient();
  const [{ key, unanswered }, setTries] = useState(() => ({ key: newKey(), unanswered: [] as Try<Result>[] }));
  const isInDoubt = unanswered.length > 0;
  const running = useRef<Promise<Result> | null>(null);
  const tryWith =
    (input: Input): Try<Result> =>
    (client) =>
      send(client, input, key, isInDoubt);

  const mutation = useMutation<Result, ApiError, Input>({
    mutationFn: (input) => answerToAny(api, tryWith(input), unanswered, () => showEarlierAnswer(queryClient, true)),
    onSuccess: () => setTries({ key: newKey(), unanswered: [] }),
    onError(error, input): void {
      if (isUnanswered(error)) setTries({ key, unanswered: [...unanswered, tryWith(input)] });
    },
    onSettled(): void {
      for (const noun of nouns) void queryClient.invalidateQueries({ queryKey: [noun].flat() });
    },
  });

  // `isPending` and `isSuccess` reach the page a timer's turn late, which is time enough for a second Enter.
  const release = (): void => void setTimeout(() => (running.current = null));
  const mutateAsync = ((input: Input, options) =>
    (running.current ??= mutation.mutateAsync(input, options).finally(release))) as typeof mutation.mutateAsync;
  const mutate: typeof mutation.mutate = (...call) => void mutateAsync(...call).catch(() => undefined);
  return { ...mutation, mutate, mutateAsync, isInDoubt };
}

/** The usual action: one request, whose body is what `mutate` is given. */
export function useAction<R extends WriteRoute, Passed extends Params<R>>(
  nouns: Stale,
  route: R,
  params: OnlyParams<R, Passed>,
): Action<Body<R>, Answer<R>> {
  return useCustomAction(nouns, (api, body, key, isInDoubt) =>
    api.send(route, params, body, { key }).catch((error: unknown) => {
      const wasDeleted = isInDoubt && route.startsWith("DELETE") && isRefusal(error, "not_found");
      if (!wasDeleted) throw error;
      return undefined as Answer<R>;
    }),
  );
}
