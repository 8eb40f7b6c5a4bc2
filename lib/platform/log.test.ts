import { pino } from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { captureConsole, LOG_OPTIONS } from "./log";

function recordedLog() {
  const lines: Record<string, unknown>[] = [];
  return { lines, log: pino(LOG_OPTIONS, { write: (line) => void lines.push(JSON.parse(line)) }) };
}

test("a trouble is written at once, then as a count, and at once again after it has passed", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { lines, log } = recordedLog();
  const fail = () => log.warn({ err: new Error("Refused") }, "Away");
  for (let n = 0; n < 1000; n += 1) fail();
  expect(lines).toHaveLength(1);
  vi.advanceTimersByTime(30_000);
  fail();
  vi.advanceTimersByTime(60_000);
  fail();
  expect(lines.map(({ repeats }) => repeats)).toEqual([undefined, 999, 1, undefined]);
  for (const line of lines) expect(line).toMatchObject({ level: "warn", msg: "Away", err: { message: "Refused" } });
});

test("other errors, other subjects and plain news are not held back", () => {
  const { lines, log } = recordedLog();
  log.error({ err: new Error("One") }, "Failed");
  log.error({ err: new Error("Two") }, "Failed");
  log.error("Other");
  log.warn({ endpointId: "a" }, "Expired");
  log.warn({ endpointId: "b" }, "Expired");
  log.info("News");
  log.info("News");
  expect(lines.map(({ msg }) => msg)).toEqual(["Failed", "Failed", "Other", "Expired", "Expired", "News", "News"]);
});

test("what a library prints is logged, without an error's other fields", () => {
  const original = { ...console };
  onTestFinished(() => void Object.assign(console, original));
  const { lines, log } = recordedLog();
  captureConsole(log);
  console.log("%d pages\nbuilt", 3);
  console.error("Failed:", Object.assign(new Error("No room"), { detail: "a payload" }));
  expect(lines).toMatchObject([
    { level: "info", msg: "3 pages\nbuilt" },
    { level: "error", msg: "Failed: No room", err: { message: "No room" } },
  ]);
  expect(JSON.stringify(lines)).not.toContain("a payload");
});
