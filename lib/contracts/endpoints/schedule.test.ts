import fc from "fast-check";
import { expect, test } from "vitest";
import {
  changesNothing,
  missingFrom,
  planCancellation,
  planChange,
  type ActivationVerb,
  type ScheduledChange,
  type Timetable,
} from "./schedule";

const hour = (number: number) => new Date(number * 3_600_000).toISOString();
const wanted = (action: ActivationVerb, at: number, until?: number) => ({
  action,
  at: hour(at),
  immediate: at === 0,
  until: until === undefined ? undefined : hour(until),
});

function timetable(active: boolean, hours: number[]): Timetable {
  const actionAt = (place: number) => (active === (place % 2 === 0) ? "deactivate" : "activate");
  return { active, schedule: hours.map((each, place) => ({ action: actionAt(place), at: hour(each) })) };
}

function isActiveAt(active: boolean, plan: ScheduledChange[], time: number) {
  const last = plan.findLast(({ at }) => at <= hour(time));
  return last ? last.action === "activate" : active;
}

test.each<[string, number[], ReturnType<typeof wanted>, number[]]>([
  ["a second gap begins", [10, 12], wanted("deactivate", 34), [10, 12, 34]],
  ["a second gap ends", [10, 12, 34], wanted("activate", 36), [10, 12, 34, 36]],
  ["a gap ends sooner", [10, 12, 34, 36], wanted("activate", 11), [10, 11, 34, 36]],
  ["a gap ends later", [10, 12, 34, 36], wanted("activate", 13), [10, 13, 34, 36]],
  ["a gap begins later", [10, 12, 34, 36], wanted("deactivate", 35), [10, 12, 35, 36]],
  ["an activation before the gap does nothing", [10], wanted("activate", 8), [10]],
  ["gaps that touch are one", [10, 12], wanted("deactivate", 8, 10), [8, 12]],
  ["deactivating now calls off the rest", [10, 12], wanted("deactivate", 0), [0]],
  ["deactivating now for a while does not", [10, 12], wanted("deactivate", 0, 2), [0, 2, 10, 12]],
])("%s", (_, before, change, after) => {
  expect(planChange(timetable(true, before), change)).toEqual(timetable(true, after).schedule);
});

const hours = fc.uniqueArray(fc.integer({ min: 1, max: 20 })).map((all) => all.toSorted((a, b) => a - b));
const timetables = fc.tuple(fc.boolean(), hours).map(([active, all]) => timetable(active, all));

function expectAlternating(active: boolean, plan: ScheduledChange[]) {
  const times = [...new Set(plan.map(({ at }) => Date.parse(at) / 3_600_000))].sort((a, b) => a - b);
  expect(plan).toEqual(timetable(active, times).schedule);
}

test("a change holds at its time, replaces little, and does nothing when repeated", () => {
  const verbs = fc.constantFrom<ActivationVerb>("activate", "deactivate");
  fc.assert(
    fc.property(timetables, verbs, fc.integer({ min: 1, max: 21 }), (before, action, at) => {
      const plan = planChange(before, wanted(action, at));
      expectAlternating(before.active, plan);
      expect(isActiveAt(before.active, plan, at)).toBe(action === "activate");
      const meetsAnother = before.schedule.some((change) => change.at === hour(at));
      expect(missingFrom(plan, before.schedule).length).toBeLessThanOrEqual(meetsAnother ? 2 : 1);
      const after = { ...before, schedule: plan };
      if (!meetsAnother) expect(changesNothing(after, planChange(after, wanted(action, at)))).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("gaps that do not overlap are all kept, in whatever order they are entered", () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.integer({ min: 1, max: 20 })), (starts) => {
      let schedule: ScheduledChange[] = [];
      for (const at of starts) schedule = planChange({ active: true, schedule }, wanted("deactivate", at, at + 1));
      expectAlternating(true, schedule);
      for (let time = 0; time <= 22; time++) expect(isActiveAt(true, schedule, time)).toBe(!starts.includes(time));
    }),
    { seed: 1 },
  );
});

test("a cancellation takes only the next change with it", () => {
  fc.assert(
    fc.property(timetables, (before) => {
      for (const [place, { at }] of before.schedule.entries()) {
        expect(planCancellation(before, at)).toEqual(before.schedule.toSpliced(place, 2));
      }
    }),
    { seed: 1 },
  );
});
