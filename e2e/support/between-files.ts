import { afterAll, vi } from "vitest";

// Several test files run in turn in one process, so none may leave its stand-ins to the next.
afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});
