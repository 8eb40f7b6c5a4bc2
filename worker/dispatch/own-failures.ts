import type { OwnCause, OwnFailure } from "@/lib/protocol/own-failure";
import type { Lane } from "./lane";

/** After a failure of ours an endpoint is left alone for a while, which doubles until a request can leave again. */
const REST_MS = { first: 500, longest: 15_000 };
/** Longer than a rest and the usual timeout together, so that trouble which lasts is reported without a break. */
const REPORTED_FOR_MS = 60_000;

interface Trouble {
  failure: OwnCause;
  at: number;
  restMs: number;
  restsUntil: number;
}

/**
 * The endpoints whose last request could not leave this worker. They rest one by one and not the whole worker, since a
 * shortage of sockets spares the connections that are open, and a proxy may want credentials for some hosts only.
 */
export class OwnFailures {
  private readonly troubles = new Map<Lane, Trouble>();

  /** Says how long to leave the endpoint; null if a request that failed beside this one has seen to that. */
  note(lane: Lane, failure: OwnCause, now = performance.now()): number | null {
    const last = this.troubles.get(lane);
    if (last && now < last.restsUntil) return null;
    const restMs = last ? Math.min(last.restMs * 2, REST_MS.longest) : REST_MS.first;
    this.troubles.set(lane, { failure, at: now, restMs, restsUntil: now + restMs });
    return restMs;
  }

  /** A request to the endpoint has left. */
  clear(lane: Lane): void {
    this.troubles.delete(lane);
  }

  /** What is wrong with this worker, if anything still is. A request that cannot be prepared is one endpoint's trouble. */
  current(now = performance.now()): OwnFailure | null {
    for (const [lane, { at }] of this.troubles) if (now - at > REPORTED_FOR_MS) this.troubles.delete(lane);
    for (const { failure } of this.troubles.values()) if (failure !== "preparation") return failure;
    return null;
  }
}
