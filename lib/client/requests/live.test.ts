import { expect, test } from "vitest";
import type { ApiError } from "./api-client";
import { LIVE_INTERVAL_MS, liveUnlessRefused } from "./live";

test.each([
  [404, false],
  [429, LIVE_INTERVAL_MS],
  [503, LIVE_INTERVAL_MS],
])("after a %d a live view's interval is %s", (status, interval) => {
  expect(liveUnlessRefused({ state: { error: { status } as ApiError } })).toBe(interval);
});
