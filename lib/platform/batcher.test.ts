import { setImmediate, setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Batcher } from "./batcher";

vi.mock("node:timers/promises", { spy: true });

async function pass(turns: number) {
  for (let turn = 0; turn < turns; turn += 1) await setImmediate();
}

test("every item runs once and in order, one batch at a time, each closed when it is full", async () => {
  const arrivals = fc.array(fc.record({ weight: fc.nat(12), pause: fc.nat(2) }), { maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(arrivals, fc.integer({ min: 1, max: 20 }), fc.nat(5), async (items, capacity, runTurns) => {
      const finished: (typeof items)[] = [];
      let running = 0;
      let mostRunning = 0;
      const batcher = new Batcher<(typeof items)[number]>({
        capacity,
        weigh: (item) => item.weight,
        async run(batch) {
          mostRunning = Math.max(mostRunning, ++running);
          await pass(runTurns);
          running -= 1;
          finished.push(batch);
        },
      });
      for (const item of items) {
        await pass(item.pause);
        batcher.add(item);
      }
      await batcher.drained();

      expect(finished.flat()).toEqual(items);
      expect(batcher.waitingWeight).toBe(0);
      expect(mostRunning).toBeLessThanOrEqual(1);
      for (const batch of finished) {
        expect(batch).not.toEqual([]);
        expect(batch.slice(0, -1).reduce((sum, item) => sum + item.weight, 0)).toBeLessThan(capacity);
      }
    }),
    { seed: 1 },
  );
});

test.each([undefined, 5])(
  "with a linger of %s ms, what arrives together or during a run shares a batch",
  async (lingerMs) => {
    const batches: number[][] = [];
    const batcher = new Batcher<number>({
      capacity: 10,
      lingerMs,
      async run(batch) {
        if (batches.push(batch) === 1) for (const item of [3, 4]) batcher.add(item);
      },
    });
    for (const item of [1, 2]) batcher.add(item);
    await batcher.drained();
    expect(batches).toEqual([
      [1, 2],
      [3, 4],
    ]);
  },
);

test("an owner with little waiting is in the next batch, however much came before it, and the oldest item is too", async () => {
  const flood = fc.array(fc.integer({ min: 2, max: 40 }), { minLength: 1, maxLength: 60 });
  await fc.assert(
    fc.asyncProperty(flood, async (weights) => {
      const items = [...weights.map((weight) => ({ owner: "busy", weight })), { owner: "quiet", weight: 1 }];
      const batches: (typeof items)[] = [];
      const batcher = new Batcher<(typeof items)[number]>({
        capacity: 10,
        weigh: (item) => item.weight,
        ownerOf: (item) => item.owner,
        run: async (batch) => void batches.push(batch),
      });
      for (const item of items) batcher.add(item);
      await batcher.drained();
      expect([batches[0]?.[0], batches[0]?.at(-1)]).toEqual([items[0], items.at(-1)]);
      expect(batches.flat().filter(({ owner }) => owner === "busy")).toEqual(items.slice(0, -1));
    }),
    { seed: 1 },
  );
});

test.each([
  { waiting: 9, otherMs: 1, rests: 0 },
  { waiting: 12, otherMs: 0, rests: 0 },
  { waiting: 12, otherMs: 1, rests: 3 },
])("it gives way only while it is flooded and the other is at work: %o", async ({ waiting, otherMs, rests }) => {
  vi.mocked(setTimeout).mockClear();
  const other = { busyMs: 0 };
  const batcher = new Batcher<number>({
    capacity: 1,
    givesWayTo: other,
    run: async () => void (other.busyMs += otherMs),
  });
  for (let item = 0; item < waiting; item++) batcher.add(item);
  await batcher.drained();
  expect(setTimeout).toHaveBeenCalledTimes(rests);
});
