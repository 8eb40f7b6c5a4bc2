import fc from "fast-check";
import { expect, test } from "vitest";
import { AILMENTS, KINDS, planFaults } from "./schedule";

test("a seed decides the schedule", () => {
  expect(planFaults(7, 100)).toHaveLength(100);
  expect(planFaults(7, 100).slice(0, 30)).toEqual(planFaults(7, 30));
  expect(planFaults(7, 100)).not.toEqual(planFaults(8, 100));
});

test("a round has every kind, and strikes no worker or receiver twice", () => {
  const property = fc.property(fc.nat(), (seed) => {
    const round = planFaults(seed, KINDS.length);
    const targetsOf = (kinds: readonly string[]) =>
      new Set(round.filter(({ kind }) => kinds.includes(kind)).map(({ target }) => target));
    expect(round.map(({ kind }) => kind).sort()).toEqual(KINDS.toSorted());
    expect(targetsOf(AILMENTS).size).toBe(AILMENTS.length);
    expect(targetsOf(["kill worker", "freeze worker"]).size).toBe(2);
  });
  fc.assert(property, { seed: 1 });
});
