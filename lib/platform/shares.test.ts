import fc from "fast-check";
import { expect, test } from "vitest";
import { Shares } from "./shares";

function take(shares: Shares, holder: string, wanted: number): number {
  const amount = shares.allowance(holder, wanted);
  shares.add(holder, amount);
  return amount;
}

test("a tenant alone may use all but the reserve, and a crowd of small ones nearly everything", () => {
  expect(take(new Shares(1000), "alone", 5000)).toBe(700);
  const shares = new Shares(10_000);
  for (let tenant = 0; tenant < 5000; tenant += 1) take(shares, String(tenant), 4);
  expect(shares.used).toBeGreaterThan(9500);
  expect([1, 2, 3].map((capacity) => take(new Shares(capacity), "alone", 9))).toEqual([1, 2, 3]);
});

test("however ten tenants take and never give back, the next gets at least a 250th at once", () => {
  const grabs = fc.array(fc.tuple(fc.nat(9), fc.integer({ min: 1, max: 10_000 })), { maxLength: 200, size: "max" });
  fc.assert(
    fc.property(fc.integer({ min: 1000, max: 10_000 }), grabs, (capacity, steps) => {
      const shares = new Shares(capacity);
      for (const [tenant, wanted] of steps) take(shares, String(tenant), wanted);
      expect(shares.free).toBeGreaterThanOrEqual(0);
      expect(shares.allowance("newcomer", capacity)).toBeGreaterThanOrEqual(capacity / 250);
    }),
    { seed: 1 },
  );
});

test("tenants that all want more end level, whoever came first and however long each holds what it takes", () => {
  const holdTimes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 2, maxLength: 8 });
  fc.assert(
    fc.property(holdTimes, (ticksOf) => {
      const shares = new Shares(1000);
      const due = new Map<number, [string, number][]>();
      const tenants = ticksOf.map((_, tenant) => String(tenant));
      for (let tick = 0; tick < 200; tick += 1) {
        for (const [tenant, amount] of due.get(tick) ?? []) shares.add(tenant, -amount);
        // The first has the start to itself. Then they take turns, one at a time, as the scheduler has them do.
        for (let taken = 1; taken > 0;) {
          taken = 0;
          for (const tenant of tick === 0 ? ["0"] : tenants) {
            if (take(shares, tenant, 1) === 0) continue;
            taken += 1;
            const end = tick + ticksOf[Number(tenant)]!;
            if (!due.has(end)) due.set(end, []);
            due.get(end)!.push([tenant, 1]);
          }
        }
      }
      const held = tenants.map((tenant) => shares.heldBy(tenant));
      expect(Math.min(...held)).toBeGreaterThan(shares.used / tenants.length / 2);
      expect(shares.used).toBeGreaterThanOrEqual(700);
    }),
    { seed: 1, numRuns: 10 },
  );
});
