import { expect, test, vi } from "vitest";
import { sharedReadings } from "./shared-readings";

test("a reading is shared under its key, and kept for as long as its cost says", async () => {
  vi.useFakeTimers();
  const share = sharedReadings<number>((costMs) => costMs * 10);
  let made = 0;
  const taking = (ms: number) => async () => (vi.advanceTimersByTime(ms), ++made);
  expect(await Promise.all([share(taking(0)), share(taking(0)), share(taking(0), "other")])).toEqual([1, 1, 2]);
  expect(await share(taking(100))).toBe(3);
  vi.advanceTimersByTime(999);
  expect(await share(taking(0))).toBe(3);
  vi.advanceTimersByTime(1);
  expect(await share(taking(0))).toBe(4);
});

test("a failure is not kept", async () => {
  const share = sharedReadings<string>(() => 1000);
  await expect(share(() => Promise.reject(new Error("down")))).rejects.toThrow("down");
  expect(await share(async () => "up")).toBe("up");
});
