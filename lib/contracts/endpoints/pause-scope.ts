import type { Permission } from "@/lib/contracts/access/permissions";
import type { PauseScope } from "./pauses";

// Apart from the schemas, so that the pages can use it without zod.

/** What it takes to pause or resume each. */
export const PERMISSION_FOR: Record<PauseScope, Permission> = {
  installation: "manage_installation",
  tenant: "manage_tenants",
  endpoint: "manage_endpoints",
};

export function scopeOf({
  tenant_id,
  endpoint_id,
}: {
  tenant_id?: string | null;
  endpoint_id?: string | null;
}): PauseScope {
  if (endpoint_id) return "endpoint";
  return tenant_id ? "tenant" : "installation";
}
