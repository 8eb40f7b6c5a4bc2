import { LIMITS } from "@/lib/contracts/common/limits";
import { overloaded, tooManyRequests } from "@/lib/contracts/common/problems";
import { Shares } from "@/lib/platform/shares";

/** What Node takes in for a request before anything reads it. */
const READ_AHEAD_BYTES = 64 * 1024;
/** An upload lags once it has fallen this far behind that pace. It is then the first to go when room runs out. */
const UPLOAD_SLACK_MS = 2000;
const UPLOAD_BYTES_PER_MS = 256;
const EVICTION_INTERVAL_MS = 100;

export interface Capacity {
  requests: number;
  bytes: number;
  /** Heavy requests get only this many of the bytes, so that there is always room for light ones. */
  heavyBytes: number;
  requestsPerCaller?: number;
}

/** Bounds the requests in progress, and the bytes that they hold. */
export class Gate {
  requests = 0;
  bytes = 0;
  /** The requests whose bodies are still arriving, each with the way to refuse it. */
  readonly uploads = new Map<Ticket, (refusal: Error) => void>();
  private evictedAt = -Infinity;

  /** These two count only the tickets that have a holder. */
  readonly heldRequests: Shares;
  readonly heldBytes: Shares;

  constructor(readonly capacity: Capacity) {
    this.heldRequests = new Shares(capacity.requests);
    this.heldBytes = new Shares(capacity.heavyBytes, { unit: LIMITS.lightRequestBytes });
  }

  /** An announced body must fit, but is counted only as it arrives: announcing one keeps nobody else out. */
  admit(announcedBytes: number): Ticket {
    this.requireRoom(1, announcedBytes, announcedBytes);
    return new Ticket(this, Math.min(announcedBytes, READ_AHEAD_BYTES));
  }

  requireRoom(requests: number, bytes: number, size: number): void {
    if (this.hasRoom(requests, bytes, size)) return;
    this.evictLaggards();
    if (!this.hasRoom(requests, bytes, size)) throw overloaded();
  }

  private hasRoom(requests: number, bytes: number, size: number): boolean {
    const { capacity } = this;
    const maxBytes = size > LIMITS.lightRequestBytes ? capacity.heavyBytes : capacity.bytes;
    return this.requests + requests <= capacity.requests && this.bytes + bytes <= maxBytes;
  }

  private evictLaggards(): void {
    const now = performance.now();
    if (now - this.evictedAt < EVICTION_INTERVAL_MS) return;
    this.evictedAt = now;
    const refusal = overloaded();
    for (const [ticket, refuse] of this.uploads) {
      if (ticket.lagsFrom > now) continue;
      ticket.release();
      refuse(refusal);
    }
  }
}

/** One request's place behind a gate. */
export class Ticket {
  lagsFrom = Infinity;
  private released = false;
  private holder: string | null = null;

  constructor(
    private readonly gate: Gate,
    private bytes: number,
  ) {
    gate.requests += 1;
    gate.bytes += bytes;
  }

  /** Counts the request against a caller's share from now on, or throws `too_many_requests`. */
  belongTo(holder: string): void {
    const { heldRequests, heldBytes, capacity } = this.gate;
    const hasMost = heldRequests.heldBy(holder) >= (capacity.requestsPerCaller ?? Infinity);
    if (hasMost || heldRequests.allowance(holder, 1) === 0) throw tooManyRequests();
    this.holder = holder;
    heldRequests.add(holder, 1);
    heldBytes.add(holder, this.bytes);
  }

  /** Raises what the request holds to this many bytes, or throws `overloaded` or `too_many_requests`. */
  hold(bytes: number): void {
    if (bytes <= this.bytes) return;
    this.gate.requireRoom(0, bytes - this.bytes, bytes);
    if (this.released) throw overloaded();
    if (this.holder !== null) this.chargeHolder(this.holder, bytes);
    this.gate.bytes += bytes - this.bytes;
    this.bytes = bytes;
  }

  startUpload(refuse: (refusal: Error) => void): void {
    this.lagsFrom = performance.now() + UPLOAD_SLACK_MS;
    this.gate.uploads.set(this, refuse);
  }

  noteProgress(bytes: number): void {
    this.lagsFrom = Math.min(this.lagsFrom + bytes / UPLOAD_BYTES_PER_MS, performance.now() + UPLOAD_SLACK_MS);
  }

  endUpload(): void {
    this.gate.uploads.delete(this);
  }

  release(): void {
    if (this.released) return;
    this.released = true;
    this.endUpload();
    this.gate.requests -= 1;
    this.gate.bytes -= this.bytes;
    if (this.holder === null) return;
    this.gate.heldRequests.add(this.holder, -1);
    this.gate.heldBytes.add(this.holder, -this.bytes);
  }

  /** A caller's only request may be as large as any, and a light one always fits. */
  private chargeHolder(holder: string, bytes: number): void {
    const { heldRequests, heldBytes } = this.gate;
    const more = bytes - this.bytes;
    const isJudged = bytes > LIMITS.lightRequestBytes && heldRequests.heldBy(holder) > 1;
    if (isJudged && heldBytes.allowance(holder, more) < more) throw tooManyRequests();
    heldBytes.add(holder, more);
  }
}
