import type { ActivationWindow } from "@/lib/contracts/endpoints/activation";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import type { Actor } from "@/lib/contracts/common/fields";

/** A window, or the gap between two. */
export interface Period {
  active: boolean;
  from: string;
  until: string | null;
  /** Who began it. Null for the gap in which an endpoint was created. */
  by: Actor | null;
  reason: string | null;
  skipped: number;
  tense: "past" | "current" | "scheduled";
}

type EndpointTimes = Pick<Endpoint, "created_at" | "schedule">;

interface History {
  /** Newest first. */
  windows: ActivationWindow[];
  skippedSince: number;
  /** Whether `windows` reaches back to the first one. */
  complete: boolean;
}

/** Newest first. What is still to come is told by the endpoint, so that the browser's clock has no say. */
export function periodsOf(endpoint: EndpointTimes, { windows, skippedSince, complete }: History): Period[] {
  const firstScheduled = endpoint.schedule[0]?.at;
  const isAhead = (time: string): boolean => firstScheduled !== undefined && time >= firstScheduled;

  function tenseOf(from: string, until: string | null): Period["tense"] {
    if (isAhead(from)) return "scheduled";
    return until === null || isAhead(until) ? "current" : "past";
  }

  function gap(from: string, by: Actor | null, reason: string | null, next: ActivationWindow | undefined): Period {
    const until = next?.started_at ?? null;
    const tense = tenseOf(from, until);
    const skipped = { scheduled: 0, current: skippedSince, past: next?.skipped_before ?? 0 }[tense];
    return { active: false, from, until, by, reason, skipped, tense };
  }

  const periods = windows.flatMap((window, place): Period[] => {
    const { started_at: from, ended_at: until, opened_by: by, opened_reason: reason } = window;
    const open = { active: true, from, until, by, reason, skipped: 0, tense: tenseOf(from, until) };
    return until === null ? [open] : [gap(until, window.closed_by, window.closed_reason, windows[place - 1]), open];
  });
  const first = windows.at(-1);
  if (complete && (!first || first.started_at > endpoint.created_at)) {
    periods.push(gap(endpoint.created_at, null, null, first));
  }
  return periods;
}
