import { oncePerProcess } from "@/lib/contracts/common/once-per-process";
import type { Operation } from "./route";

export const CALL_ID_HEADER = "chasqui-call-id";

/** The requests that the front has let in and handed to Next, by id. Each is answered once it is given its operation. */
export const admittedCalls = oncePerProcess("calls", new Map<string, (operation: Operation) => Promise<Response>>());

/** What a `route.ts` exports for a method. Next calls it, and the front and the OpenAPI document read its operation. */
export interface Handler {
  (request: Request): Promise<Response>;
  operation: Operation;
  /** A module's exports come sorted by name, and the reference lists them as they are written. */
  position: number;
}

let defined = 0;

/** Makes a Next route handler, and checks its `handle` against its schemas. */
export function defineHandler<Params, Query, Body, Answer = void>(
  operation: Operation<Params, Query, Body, Answer>,
): Handler {
  async function handler(request: Request): Promise<Response> {
    const answer = admittedCalls.get(request.headers.get(CALL_ID_HEADER) ?? "");
    // Next also finds a handler by spellings of its path that the front takes for a page's.
    return answer ? answer(operation) : new Response(null, { status: 404 });
  }
  return Object.assign(handler, { operation, position: (defined += 1) });
}
