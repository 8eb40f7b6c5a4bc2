import { brandingSchema } from "@/lib/contracts/access/portal";
import { getBranding } from "@/lib/domain/portal/settings";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "getBranding",
  summary: "Get the portal's branding",
  permission: "read",
  response: brandingSchema,
  handle: ({ context }) => getBranding(context.services),
});
