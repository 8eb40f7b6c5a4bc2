import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, utimes } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { buildUnlessUpToDate, distFolder } from "./build-lock.mjs";

vi.spyOn(console, "error").mockImplementation(() => undefined);

test("commands that start together build once", async () => {
  const step = randomUUID();
  let builds = 0;
  const build = () => setImmediate().then(() => void builds++);
  await Promise.all([1, 2, 3].map(() => buildUnlessUpToDate(step, () => builds > 0, build)));
  expect(builds).toBe(1);
});

test("a killed command's lock is taken over, and a failed build releases it", async () => {
  const step = randomUUID();
  const lock = join(distFolder, `${step}.lock`);
  await mkdir(lock, { recursive: true });
  await utimes(lock, 0, 0);
  const build = () => Promise.reject(new Error("does not compile"));
  await expect(buildUnlessUpToDate(step, () => false, build)).rejects.toThrow("does not compile");
  expect(existsSync(lock)).toBe(false);
});
