import { useMutation } from "@tanstack/react-query";
import { path } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { useAction, type Action } from "@/lib/client/requests/use-action";
import type { RotateSecretInput, Secret } from "@/lib/contracts/endpoints/secrets";

/** Not a query: each reading is audited, so it happens only on a click, and is forgotten on `reset`. */
export function useRevealSecret(id: string): Action<void, Secret> {
  const api = useApi();
  return useMutation({ mutationFn: () => api.get<Secret>(path`/v1/webhook-endpoints/${id}/secret`) });
}

/** The new secret is dropped from the answer, so that it is only ever read through `useRevealSecret`. */
export function useRotateSecret(id: string): Action<RotateSecretInput, void> {
  return useAction(["endpoints"], async (api, input, key) => {
    await api.send("POST", path`/v1/webhook-endpoints/${id}/secret/rotate`, input, key);
  });
}
