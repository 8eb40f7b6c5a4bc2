import { useMutation, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useApi } from "@/lib/client/requests/api-provider";
import { LIVE_INTERVAL_MS } from "@/lib/client/requests/live";
import type { Action } from "@/lib/client/requests/use-action";
import { useRead } from "@/lib/client/requests/use-read";
import type { Caller } from "@/lib/contracts/access/permissions";
import type { OperatorLink, RedeemLinkInput, Setup, SignInInput } from "@/lib/contracts/access/operators";

type LinkFields = Omit<RedeemLinkInput, "token">;

export function useMe(): UseQueryResult<Caller> {
  return useRead("me", "/v1/me");
}

export function useSetup(): UseQueryResult<Setup> {
  return useRead("setup", "/v1/setup");
}

/** Keeps asking while mounted, so that the end of an outage is noticed on a page that is not live. */
export function useReadinessProbe(): void {
  const api = useApi();
  useQuery({ queryKey: ["ready"], queryFn: () => api.getText("/readyz"), refetchInterval: 2 * LIVE_INTERVAL_MS });
}

export function useOperatorLink(token: string): UseQueryResult<OperatorLink> {
  const api = useApi();
  return useQuery({
    queryKey: ["operator-link", token],
    queryFn: () => api.send<OperatorLink>("POST", "/v1/operator-links/inspect", { token }),
    staleTime: "static",
  });
}

export function useRedeemLink(token: string): Action<LinkFields, { email: string }> {
  const api = useApi();
  return useMutation({
    mutationFn: (fields) => api.send<{ email: string }>("POST", "/v1/operator-links/redeem", { ...fields, token }),
  });
}

export function useSignIn(): Action<SignInInput, unknown> {
  const api = useApi();
  return useMutation({ mutationFn: (credentials) => api.send("POST", "/api/auth/sign-in/email", credentials) });
}

export function useSignOut(): Action<void, unknown> {
  const api = useApi();
  return useMutation({
    mutationFn: () => api.send("POST", "/api/auth/sign-out"),
    // A full load leaves nothing of the session in memory.
    onSuccess: () => location.replace("/sign-in"),
  });
}
