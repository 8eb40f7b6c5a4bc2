import type { UseQueryResult } from "@tanstack/react-query";
import { path } from "@/lib/client/requests/api-client";
import { useAction, type Action } from "@/lib/client/requests/use-action";
import { useRead } from "@/lib/client/requests/use-read";
import type {
  Branding,
  ChangePortalSettingsInput,
  CreatePortalSessionInput,
  PortalSession,
  PortalSettings,
} from "@/lib/contracts/access/portal";

export function useBranding(): UseQueryResult<Branding> {
  return useRead("portal", "/v1/branding", {}, { staleTime: Infinity });
}

export function usePortalSettings(): UseQueryResult<PortalSettings> {
  // A form starts from these, so it never gets an old copy.
  return useRead("portal", "/v1/portal-settings", {}, { gcTime: 0 });
}

export function useChangePortalSettings(): Action<ChangePortalSettingsInput, PortalSettings> {
  return useAction(["portal"], (api, input) => api.send("PATCH", "/v1/portal-settings", input));
}

export function useCreatePortalSession(tenantId: string): Action<CreatePortalSessionInput, PortalSession> {
  return useAction([], (api, input, key) =>
    api.send("POST", path`/v1/tenants/${tenantId}/portal-sessions`, input, key),
  );
}
