import { AsyncLocalStorage } from "node:async_hooks";
import type { ServerResponse } from "node:http";

/** Long enough for Next to finish with a request whose client has gone. */
const IDLE_MS = 1000;

/**
 * Before Node 24, an AsyncLocalStorage that has been used slows every promise in the process, a publish by a tenth or more.
 * So Next's are disabled while it has nothing to answer, and its next request enables them again. Call this before Next
 * loads, and then call what it gives for each response.
 */
export function disableStoragesWhenIdle(): (response: ServerResponse) => void {
  const storages: AsyncLocalStorage<unknown>[] = [];
  class NotedStorage extends AsyncLocalStorage<unknown> {
    constructor() {
      super();
      storages.push(this);
    }
  }
  // Next makes its storages from this global.
  Object.assign(globalThis, { AsyncLocalStorage: NotedStorage });
  let open = 0;
  const idle = setTimeout(() => open === 0 && storages.forEach((storage) => storage.disable()), IDLE_MS).unref();
  return (response) => {
    if (response.closed) return void idle.refresh();
    open += 1;
    response.once("close", () => {
      open -= 1;
      idle.refresh();
    });
  };
}
