import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { path } from "@/lib/client/api-client";
import { useApi } from "@/lib/client/api-provider";
import { useAction, type Action } from "@/lib/client/use-action";
import type {
  Branding,
  ChangePortalSettingsInput,
  CreatePortalSessionInput,
  PortalSession,
  PortalSettings,
} from "@/lib/contracts/portal";

export function useBranding(): UseQueryResult<Branding> {
  const api = useApi();
  return useQuery({
    queryKey: ["portal", "branding"],
    queryFn: () => api.get<Branding>("/v1/branding"),
    staleTime: Infinity,
  });
}

export function usePortalSettings(): UseQueryResult<PortalSettings> {
  const api = useApi();
  return useQuery({
    queryKey: ["portal", "settings"],
    queryFn: () => api.get<PortalSettings>("/v1/portal-settings"),
    // A form starts from these, so it never gets an old copy.
    gcTime: 0,
  });
}

export function useChangePortalSettings(): Action<ChangePortalSettingsInput, PortalSettings> {
  return useAction(["portal"], (api, input) => api.send("PATCH", "/v1/portal-settings", input));
}

export function useCreatePortalSession(tenantId: string): Action<CreatePortalSessionInput, PortalSession> {
  return useAction([], (api, input, key) =>
    api.send("POST", path`/v1/tenants/${tenantId}/portal-sessions`, input, key),
  );
}
