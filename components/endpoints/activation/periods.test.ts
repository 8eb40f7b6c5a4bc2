import { expect, test } from "vitest";
import type { ActivationWindow } from "@/lib/contracts/endpoints/activation";
import { periodsOf } from "./periods";

const day = (number: number) => `2026-03-0${number}T00:00:00.000Z`;
const actor = { type: "operator", id: null, name: "Operator" } as const;
const endpoint = { created_at: day(1), schedule: [] };
const off = { action: "deactivate", at: day(2) } as const;
const on = { action: "activate", at: day(3) } as const;

function window(from: number, until: number | null, skipped_before = 0): ActivationWindow {
  const closing = { ended_at: until ? day(until) : null, closed_by: until ? actor : null, closed_reason: null };
  return {
    id: "",
    endpoint_id: "",
    started_at: day(from),
    opened_by: actor,
    opened_reason: null,
    skipped_before,
    ...closing,
  };
}

function outline(...input: Parameters<typeof periodsOf>) {
  return periodsOf(...input).map(({ active, tense, skipped }) => `${tense} ${active ? "window" : `gap ${skipped}`}`);
}

test("each gap has its own count, the one before the first window too", () => {
  const history = { windows: [window(4, 5, 2), window(2, 3, 1)], skippedSince: 3, complete: true };
  const recent = ["current gap 3", "past window", "past gap 2", "past window"];
  expect(outline(endpoint, history)).toEqual([...recent, "past gap 1"]);
  expect(outline(endpoint, { ...history, complete: false })).toEqual(recent);
});

test("a maintenance gap that has not begun is scheduled", () => {
  const history = { windows: [window(3, null), window(1, 2)], skippedSince: 0, complete: true };
  expect(outline({ ...endpoint, schedule: [off, on] }, history)).toEqual([
    "scheduled window",
    "scheduled gap 0",
    "current window",
  ]);
});

test("the gap before a scheduled activation counts what it has skipped so far", () => {
  const history = { windows: [window(3, null)], skippedSince: 4, complete: true };
  expect(outline({ ...endpoint, schedule: [on] }, history)).toEqual(["scheduled window", "current gap 4"]);
  expect(outline(endpoint, { ...history, windows: [] })).toEqual(["current gap 4"]);
});
