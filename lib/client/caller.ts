import { createContext } from "react";
import type { Caller, Permission } from "@/lib/contracts/access/permissions";
import { useProvided } from "./use-provided";

export const CallerContext = createContext<Caller | null>(null);

/** Who is looking. */
export function useCaller(): Caller {
  return useProvided(CallerContext, "CallerContext");
}

/** False in a portal, where screens leave tenants out. */
export function useSeesAllTenants(): boolean {
  return useCaller().tenant_id === null;
}

/** For leaving out what the API would refuse. The API has the last word. */
export function useCan(permission: Permission): boolean {
  return useCaller().permissions.includes(permission);
}
