import { expect, test } from "vitest";
import { socketsWithin } from "./process-limits";

const GIB = 2 ** 30;

test.each([
  [100, 8 * GIB, 50],
  [1024, 8 * GIB, 824],
  [Infinity, GIB / 2, 2048],
  [1_048_576, 8 * GIB, 10_000],
])("%d files and %d bytes afford %d sockets", (files, memory, sockets) => {
  expect(socketsWithin(files, memory)).toBe(sockets);
});
