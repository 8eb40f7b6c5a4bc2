import { found } from "@/lib/contracts/common/problems";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { planCancellation } from "@/lib/contracts/endpoints/schedule";
import type { Context } from "@/lib/domain/context";
import { changeWindows } from "./windows";

/** Calls off the change that is scheduled for a time, or else all of them, so that the endpoint stays as it is. */
export function unscheduleEndpoint(context: Context, id: string, time?: Date): Promise<Endpoint> {
  return changeWindows(context, id, {}, (timetable) => {
    const change = time && found(timetable.schedule.find(({ at }) => at === time.toISOString()));
    return {
      plan: change ? planCancellation(timetable, change.at) : [],
      audit: ["endpoint.unscheduled", { scheduled_for: change?.at }],
    };
  });
}
