import fc from "fast-check";
import { expect, test } from "vitest";
import { summariseEvidence, type Observation } from "./evidence";

const observation = (state: Observation["state"], fields?: Partial<Observation>): Observation => ({
  endpointId: "ep",
  revision: 1,
  deliveryId: "a",
  state,
  ...fields,
});

test("a streak is the failures since the endpoint last answered", () => {
  const anyObservation = fc.record({
    endpointId: fc.constantFrom("ep1", "ep2"),
    deliveryId: fc.constantFrom(..."abcde"),
    state: fc.constantFrom("acknowledged", "answered", "down", "down", "down"),
    revision: fc.constant(1),
  });
  fc.assert(
    fc.property(fc.array(anyObservation, { size: "medium" }), (observations) => {
      const { answered, acknowledged, streaks } = summariseEvidence(observations);
      const own = observations.filter(({ endpointId }) => endpointId === "ep1");
      const trailing = own.slice(own.findLastIndex(({ state }) => state !== "down") + 1);
      const streak = streaks.find(({ endpoint_id }) => endpoint_id === "ep1");
      expect(streak?.failures ?? 0).toBe(trailing.length);
      expect(streak?.delivery_ids ?? []).toEqual([...new Set(trailing.map((each) => each.deliveryId))].slice(0, 3));
      expect(answered.includes("ep1")).toBe(trailing.length < own.length);
      expect(acknowledged.includes("ep1")).toBe(own.some(({ state }) => state === "acknowledged"));
    }),
    { seed: 6 },
  );
});

test("only a success undoes a 410", () => {
  expect(summariseEvidence([observation("gone"), observation("answered")]).streaks).toMatchObject([{ gone: true }]);
  expect(summariseEvidence([observation("gone"), observation("acknowledged")]).streaks).toEqual([]);
});

test("failures from before a change do not add to those after it", () => {
  const observations = [observation("gone"), observation("down", { revision: 2 }), observation("down")];
  expect(summariseEvidence(observations).streaks).toMatchObject([{ revision: 2, failures: 1, gone: false }]);
});

test("a wait is the longest that the endpoint's latest revision asked for, and neither ends a streak nor adds to it", () => {
  const told = (waitSeconds: number, revision: number) => observation("unknown", { waitSeconds, revision });
  const { waits, streaks } = summariseEvidence([
    observation("down"),
    told(90, 1),
    told(0, 2),
    told(30, 2),
    told(5, 2),
    told(60, 1),
  ]);
  expect(waits).toEqual([{ endpoint_id: "ep", revision: 2, seconds: 30 }]);
  expect(streaks).toMatchObject([{ failures: 1 }]);
});
