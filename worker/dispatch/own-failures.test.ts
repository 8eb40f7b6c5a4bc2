import { expect, test } from "vitest";
import { Lane } from "./lane";
import { OwnFailures } from "./own-failures";

const lane = new Lane("ep", "acme");

test("rests double up to 15 s, once for requests that fail together, and start again once one has left", () => {
  const failures = new OwnFailures();
  const rests = [0, 1, 1, 2, 3, 4, 5, 6].map((round) => failures.note(lane, "sockets", round * 20_000));
  expect(rests).toEqual([500, 1000, null, 2000, 4000, 8000, 15_000, 15_000]);
  failures.clear(lane);
  expect(failures.note(lane, "sockets", 120_001)).toBe(500);
});

test("a request that cannot be prepared is not reported as the worker's trouble, and hides none", () => {
  const failures = new OwnFailures();
  failures.note(lane, "preparation", 0);
  expect(failures.current(0)).toBeNull();
  failures.note(new Lane("other", "acme"), "proxy", 0);
  expect(failures.current(0)).toBe("proxy");
});

test("a failure is reported until its endpoint's next request leaves, or for a minute if there is none", () => {
  const failures = new OwnFailures();
  failures.note(lane, "proxy", 0);
  failures.clear(new Lane("other", "acme"));
  expect([failures.current(60_000), failures.current(60_001)]).toEqual(["proxy", null]);
  failures.note(lane, "proxy", 70_000);
  failures.clear(lane);
  expect(failures.current(70_000)).toBeNull();
});
