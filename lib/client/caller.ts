import { createContext } from "react";
import type { Caller, Permission } from "@/lib/contracts/access";
import { useProvided } from "./use-provided";

export const CallerContext = createContext<Caller | null>(null);

/** Who is looking. `tenant_id` is set in a portal, where screens leave tenants out. */
export function useCaller(): Caller {
  return useProvided(CallerContext, "CallerContext");
}

/** For leaving out what the API would refuse. The API has the last word. */
export function useCan(permission: Permission): boolean {
  return useCaller().permissions.includes(permission);
}
