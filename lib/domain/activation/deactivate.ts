import { invalidField } from "@/lib/contracts/common/problems";
import type { Deactivation } from "@/lib/contracts/endpoints/activation";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { planChange } from "@/lib/contracts/endpoints/schedule";
import type { Context } from "@/lib/domain/context";
import { changeWindows } from "./windows";

/** Begins a gap, and with `until` also ends it. Now and with no end, it calls off all that is scheduled. */
export function deactivateEndpoint(context: Context, id: string, input: Deactivation): Promise<Endpoint> {
  const until = input.until?.toISOString();
  return changeWindows(context, id, input, (timetable, when) => {
    if (until !== undefined && until <= when.at) {
      throw invalidField(["until"], when.immediate ? "in_the_past" : "not_after_since");
    }
    return {
      plan: planChange(timetable, { action: "deactivate", ...when, until }),
      audit: ["endpoint.deactivated", { reason: input.reason, at: when.at, until }],
    };
  });
}
