import { ApiError } from "@/lib/client/requests/api-client";
import { useCustomAction, type Action } from "@/lib/client/requests/use-action";
import type { SignedRequest } from "@/lib/contracts/endpoints/secrets";

/**
 * Not a query: each reading is audited, so it happens only on a click, and is forgotten on `reset`. It gives null when the
 * endpoint is deleted.
 */
export function useRevealRequest(id: string): Action<void, SignedRequest | null> {
  return useCustomAction([], (api) =>
    api.get("GET /v1/deliveries/{id}/signed-request", { id }).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 404) return null;
      throw error;
    }),
  );
}
