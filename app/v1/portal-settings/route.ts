import { changePortalSettingsSchema, portalSettingsSchema } from "@/lib/contracts/access/portal";
import { changePortalSettings, getPortalSettings } from "@/lib/domain/portal/settings";
import { versionOf } from "@/lib/domain/versions";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "getPortalSettings",
  summary: "Get the portal's settings",
  permission: "manage_installation",
  response: portalSettingsSchema,
  version: versionOf,
  handle: ({ context }) => getPortalSettings(context.services),
});

export const PATCH = defineHandler({
  operationId: "updatePortalSettings",
  summary: "Change the portal's settings",
  example: { name: "Example", color: "#0f766e", origins: ["https://app.example.com"] },
  permission: "manage_installation",
  body: changePortalSettingsSchema,
  response: portalSettingsSchema,
  version: versionOf,
  handle: ({ context, body }) => changePortalSettings(context, body),
});
