import { performance } from "node:perf_hooks";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { Seats } from "./seats";

const tenant = (id: string) => ({ id, isLimited: true });
/** What each piece of work is told of the process's time while it ran. */
const pretendProcessWas = (time: { active: number; idle: number }) =>
  vi.spyOn(performance, "eventLoopUtilization").mockReturnValue({ ...time, utilization: 0 });
afterEach(() => void vi.restoreAllMocks());
const forEver = () => new Promise<never>(() => undefined);

test("no more are seated than there are seats, every request runs, and one caller's flood leaves the next a seat", async () => {
  pretendProcessWas({ active: 0, idle: 10 });
  const steps = fc.array(fc.oneof(fc.constant("flood"), fc.constant("quiet"), fc.nat()), {
    maxLength: 80,
    size: "max",
  });
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 2, max: 8 }), steps, async (count, moves) => {
      const seats = new Seats(count, Infinity);
      const seated: { id: string; leave(): void }[] = [];
      const requests: Promise<void>[] = [];
      const enter = (id: string) =>
        requests.push(seats.run(tenant(id), () => new Promise<void>((leave) => seated.push({ id, leave }))));
      for (const move of moves) {
        if (typeof move === "number") seated.splice(move % (seated.length || 1), 1)[0]?.leave();
        else if (move === "flood" || !seated.some(({ id }) => id === move)) enter(move);
        await setImmediate();
        expect(seated.length).toBeLessThanOrEqual(count);
        if (move === "quiet") expect(seated.map(({ id }) => id)).toContain(move);
      }
      for (; seated.length > 0; await setImmediate()) seated.pop()?.leave();
      await Promise.all(requests);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("who waits too long is past their share, or else the database is not keeping up", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const seats = new Seats(1, 5000);
  void seats.run(tenant("busy"), forEver);
  const codes = ["busy", "quiet"].map((id) => seats.run(tenant(id), forEver).catch(({ code }) => code));
  vi.advanceTimersByTime(5000);
  expect(await Promise.all(codes)).toEqual(["too_many_requests", "unavailable"]);
});

test("a tenant whose line of requests keeps the process busy rests, and nobody else does", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  pretendProcessWas({ active: 50, idle: 0 });
  const seats = new Seats(2, 5000);
  const done: string[] = [];
  const ask = (id: string) => seats.run(tenant(id), () => done.push(id));
  const [first] = [ask("flood"), ask("flood")];
  await first;
  await ask("quiet");
  await ask("quiet");
  await vi.advanceTimersByTimeAsync(99);
  expect(done).toEqual(["flood", "quiet", "quiet"]);
  await vi.advanceTimersByTimeAsync(1);
  expect(done.at(-1)).toBe("flood");
});

test("one of the operator's keys may take all but the last seat, and a tenant half", () => {
  const taken = [false, true].map((isLimited) => {
    const seats = new Seats(6, Infinity);
    const work = vi.fn(forEver);
    for (let request = 0; request < 6; request++) void seats.run({ id: "caller", isLimited }, work);
    return work.mock.calls.length;
  });
  expect(taken).toEqual([5, 3]);
});

test("work that leaves its seat lets the next begin, and frees the seat only once", async () => {
  pretendProcessWas({ active: 0, idle: 10 });
  const seats = new Seats(1, Infinity);
  const next = vi.fn(forEver);
  const leaving = seats.run(tenant("a"), async (leave) => {
    await setImmediate();
    leave();
    await setImmediate();
    expect(next).toHaveBeenCalledOnce();
  });
  for (const id of ["a", "b"]) void seats.run(tenant(id), next);
  await leaving;
  await setImmediate();
  expect(next).toHaveBeenCalledOnce();
});
