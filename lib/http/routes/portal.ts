import {
  brandingSchema,
  changePortalSettingsSchema,
  createPortalSessionSchema,
  portalSessionSchema,
  portalSettingsSchema,
} from "@/lib/contracts/access/portal";
import { tenantParamsSchema } from "@/lib/contracts/access/tenants";
import { createPortalSession } from "@/lib/domain/portal/create-session";
import { changePortalSettings, getBranding, getPortalSettings } from "@/lib/domain/portal/settings";
import { defineRoute } from "@/lib/http/route";

export const portalRoutes = [
  defineRoute({
    method: "POST",
    path: "/v1/tenants/{id}/portal-sessions",
    operationId: "createPortalSession",
    summary: "Create a portal session",
    description: "Open the answer's `url` for the tenant's user, or send its `token` as a key.",
    example: { actor: "developer@example.com", expires_in_seconds: 3600 },
    permission: "manage_tenants",
    params: tenantParamsSchema,
    idempotencyKey: "accepted",
    body: createPortalSessionSchema,
    status: 201,
    response: portalSessionSchema,
    handle: ({ context, params, body }) => createPortalSession(context, params.id, body),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/branding",
    operationId: "getBranding",
    summary: "Get the portal's branding",
    permission: "read",
    response: brandingSchema,
    handle: ({ context }) => getBranding(context.services),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/portal-settings",
    operationId: "getPortalSettings",
    summary: "Get the portal's settings",
    permission: "manage_installation",
    response: portalSettingsSchema,
    handle: ({ context }) => getPortalSettings(context.services),
  }),
  defineRoute({
    method: "PATCH",
    path: "/v1/portal-settings",
    operationId: "updatePortalSettings",
    summary: "Change the portal's settings",
    example: { name: "Example", color: "#0f766e", origins: ["https://app.example.com"] },
    permission: "manage_installation",
    body: changePortalSettingsSchema,
    response: portalSettingsSchema,
    handle: ({ context, body }) => changePortalSettings(context, body),
  }),
];
