import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { clock } from "./clock";
import { newId, timeInId } from "./ids";

const DAY_MS = 86_400_000;
const setTo = (time: number) => clock.setBy(() => Promise.resolve(time));

test.each([40, -40])("the clock and the ids follow a database that is %i days away", async (days) => {
  newId("evt");
  const time = Date.now() + days * DAY_MS;
  await setTo(time);
  for (const told of [clock.now(), timeInId(newId("evt"))]) expect(Math.abs(told - time)).toBeLessThan(60_000);
});

test("an answer that was slow to arrive does not set the clock back", async () => {
  let beforeAnswer = 0;
  await clock.setBy(async () => {
    const time = clock.now();
    await setTimeout(30);
    beforeAnswer = clock.now();
    return time;
  });
  expect(clock.now()).toBeGreaterThanOrEqual(beforeAnswer);
});

test("ids stay in order within a millisecond, and through a small correction", async () => {
  const ids = Array.from({ length: 2000 }, () => newId("evt"));
  await setTo(clock.now() - 200);
  ids.push(...Array.from({ length: 2000 }, () => newId("evt")));
  expect([...new Set(ids)].sort()).toEqual(ids);
});
