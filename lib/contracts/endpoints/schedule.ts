// The server plans a change with these, and the pages say beforehand what it will do. Times are in UTC, as
// `toISOString` writes them, so they compare as text.

export type ActivationVerb = "activate" | "deactivate";

export interface ScheduledChange {
  action: ActivationVerb;
  at: string;
}

/** An endpoint's state, and the changes to come: soonest first, each the opposite of the one before. */
export interface Timetable {
  active: boolean;
  schedule: ScheduledChange[];
}

export interface WantedChange extends ScheduledChange {
  /** Whether `at` stands for now. It then lies before all that is scheduled. */
  immediate: boolean;
  /** Ends the gap that a deactivation begins. It lies after `at`. */
  until?: string;
}

/** Drops the changes that repeat the state, and the opposite ones that meet at one instant. */
function effective(active: boolean, changes: ScheduledChange[]): ScheduledChange[] {
  const kept: ScheduledChange[] = [];
  for (const change of changes) {
    const last = kept.at(-1);
    const state = last?.action ?? (active ? "activate" : "deactivate");
    if (change.action === state) continue;
    if (change.at === last?.at) kept.pop();
    else kept.push(change);
  }
  return kept;
}

/** The changes to come once `wanted` is among them. */
export function planChange({ active, schedule }: Timetable, wanted: WantedChange): ScheduledChange[] {
  const { action, at, immediate, until } = wanted;
  const earlier = schedule.filter((change) => change.at <= at);
  if (until !== undefined) {
    const later = schedule.filter((change) => change.at >= until);
    return effective(active, [...earlier, { action, at }, { action: "activate", at: until }, ...later]);
  }
  // Whoever switches an endpoint off now, with no end, does not expect it to come back by itself.
  const later = immediate && action === "deactivate" ? [] : schedule.slice(earlier.length);
  // The same action just before this one is being put off. Just after it, it is dropped as a repeat.
  if (earlier.at(-1)?.action === action) earlier.pop();
  return effective(active, [...earlier, { action, at }, ...later]);
}

/** The changes to come without the one at a time. The one after it goes too, having nothing left to undo. */
export function planCancellation({ active, schedule }: Timetable, at: string): ScheduledChange[] {
  return effective(
    active,
    schedule.filter((change) => change.at !== at),
  );
}

export function missingFrom(plan: ScheduledChange[], changes: ScheduledChange[]): ScheduledChange[] {
  return changes.filter(({ action, at }) => !plan.some((each) => each.action === action && each.at === at));
}

export function changesNothing({ schedule }: Timetable, plan: ScheduledChange[]): boolean {
  return plan.length === schedule.length && missingFrom(plan, schedule).length === 0;
}
