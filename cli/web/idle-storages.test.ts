import { EventEmitter } from "node:events";
import type { ServerResponse } from "node:http";
import { afterEach, expect, test, vi } from "vitest";
import { disableStoragesWhenIdle } from "./idle-storages";

afterEach(() => void vi.useRealTimers().unstubAllGlobals());

test("a storage is disabled only once no response is open, and works again afterwards", () => {
  vi.useFakeTimers().stubGlobal("AsyncLocalStorage", undefined);
  const keepEnabledFor = disableStoragesWhenIdle();
  const storage = new globalThis.AsyncLocalStorage();
  const disable = vi.spyOn(storage, "disable");
  const responses = [new EventEmitter(), new EventEmitter()] as ServerResponse[];
  responses.forEach(keepEnabledFor);
  for (const response of responses) {
    vi.runAllTimers();
    expect(disable).not.toHaveBeenCalled();
    response.emit("close");
  }
  vi.runAllTimers();
  expect(disable).toHaveBeenCalledOnce();
  expect(storage.run("a", () => storage.getStore())).toBe("a");
});
