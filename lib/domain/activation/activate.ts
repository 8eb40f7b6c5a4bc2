import type { ActivationChange } from "@/lib/contracts/endpoints/activation";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { planChange } from "@/lib/contracts/endpoints/schedule";
import type { Context } from "@/lib/domain/context";
import { changeWindows } from "./windows";

/** Opens a window, unless the endpoint is active at that time anyway. It replaces the activation that ends the same gap. */
export function activateEndpoint(context: Context, id: string, input: ActivationChange): Promise<Endpoint> {
  return changeWindows(context, id, input, (timetable, when) => ({
    plan: planChange(timetable, { action: "activate", ...when }),
    audit: ["endpoint.activated", { reason: input.reason, at: when.at }],
  }));
}
