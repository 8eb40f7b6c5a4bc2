import fc from "fast-check";
import { fromUUID } from "typeid-js";
import { v7 } from "uuid";
import { expect, test } from "vitest";
import { timeInId } from "./ids";

test("the time is read from any id, whatever follows it", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 2 ** 48 - 1 }), fc.constantFrom("", "01", "00ff"), (msecs, ordinal) => {
      expect(timeInId(fromUUID(v7({ msecs }), "dlv") + ordinal)).toBe(msecs);
    }),
    { seed: 1 },
  );
});
