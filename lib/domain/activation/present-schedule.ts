import type { ActivationVerb, ScheduledChange } from "@/lib/contracts/endpoints/schedule";
import type { ActivationWindow } from "@/lib/platform/database/generated/client";

/** The changes that lie after `now`, from windows that are given oldest first. */
export function presentSchedule(windows: ActivationWindow[], now: Date): ScheduledChange[] {
  const ahead = (action: ActivationVerb, at: Date | null): ScheduledChange[] =>
    at && at > now ? [{ action, at: at.toISOString() }] : [];
  return windows.flatMap((window) => [
    ...ahead("activate", window.started_at),
    ...ahead("deactivate", window.ended_at),
  ]);
}
