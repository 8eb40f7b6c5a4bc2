import type { Target } from "@/lib/protocol/request";

const FIRST_WINDOW = 2;

/** What a worker remembers of one endpoint. */
export class Lane {
  /** The lowest position that may hold due work; null when the endpoint is idle. */
  cursor: number | null = null;
  inFlight = 0;
  heavyBytesInFlight = 0;
  /** How many requests it may have in flight. It grows with successes and shrinks with failures. */
  window = FIRST_WINDOW;
  /** What its last attempt showed. Only a timeout counts as hanging: a quick error frees its slot. */
  standing: "unproven" | "answers" | "hangs" = "unproven";
  /** While its rate limit allows no more. */
  paused = false;
  lastUsedAt = Date.now();
  configuration: { revision: number; maxConcurrency: number; target: Target | null } | null = null;

  constructor(
    readonly endpointId: string,
    readonly tenantId: string,
  ) {}

  get headroom(): number {
    return Math.min(this.window, this.configuration?.maxConcurrency ?? FIRST_WINDOW) - this.inFlight;
  }

  /** Requests that risk holding a slot for a whole timeout: all but the first to an endpoint that answers. */
  get speculativeInFlight(): number {
    return this.standing === "answers" ? Math.max(0, this.inFlight - 1) : this.inFlight;
  }

  learn(outcome: { acknowledged: boolean; timedOut: boolean }): void {
    this.standing = outcome.timedOut ? "hangs" : "answers";
    this.window = outcome.acknowledged
      ? Math.min(this.window + 1, this.configuration?.maxConcurrency ?? FIRST_WINDOW)
      : Math.max(Math.floor(this.window / 2), outcome.timedOut ? 1 : FIRST_WINDOW);
  }
}
