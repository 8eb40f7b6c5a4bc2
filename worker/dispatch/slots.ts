import { LIGHT_PAYLOAD_BYTES } from "@/lib/queue/dispatch/claim";
import type { Lane } from "./lane";

/** The rest of the slots, and of the bytes, are kept for the first request to an endpoint that answers. */
const SPECULATIVE_SHARE = 0.7;
/** An endpoint not tried yet may dip this far into the reserve, or hanging ones would keep it from proving itself. */
const TRIAL_SHARE = 0.9;
const TRIALS_PER_TENANT = 2;
/** At least twice the largest payload that the settings allow. */
const HEAVY_BYTES = 128 * 1024 * 1024;

/** The payloads of one request. */
export type Payloads = { payload_bytes: number }[];

export function heavyBytesOf(payloads: Payloads): number {
  const payloadBytes = payloads.reduce((sum, payload) => sum + payload.payload_bytes, 0);
  return payloadBytes > LIGHT_PAYLOAD_BYTES ? payloadBytes : 0;
}

/** Hands out what is free to the endpoints of one claim. */
export interface Allotment {
  /** How many more requests the claim can take. */
  readonly room: number;
  /** How many of the requests that the lane wants it may have. */
  grant(lane: Lane, wanted: number): number;
}

/** Counts a worker's requests and bytes in flight, and keeps a reserve of both. */
export class Slots {
  inFlight = 0;
  private speculative = 0;
  private heavyBytes = 0;
  private readonly unprovenByTenant = new Map<string, number>();

  constructor(readonly capacity: number) {}

  allot(limit: number): Allotment {
    const speculativeLimit = Math.ceil(this.capacity * SPECULATIVE_SHARE);
    const trialLimit = Math.max(speculativeLimit, Math.floor(this.capacity * TRIAL_SHARE));
    const trialsGranted = new Map<string, number>();
    let speculative = this.speculative;

    const grantTrial = ({ tenantId }: Lane): boolean => {
      const granted = trialsGranted.get(tenantId) ?? 0;
      if (speculative >= trialLimit || granted + (this.unprovenByTenant.get(tenantId) ?? 0) >= TRIALS_PER_TENANT)
        return false;
      trialsGranted.set(tenantId, granted + 1);
      return true;
    };

    const allotment = {
      room: Math.min(limit, this.capacity - this.inFlight),
      grant(lane: Lane, wanted: number): number {
        const first = lane.inFlight === 0;
        const assured = first && lane.standing === "answers" ? 1 : 0;
        let count = Math.min(wanted, allotment.room, assured + Math.max(0, speculativeLimit - speculative));
        if (count === 0 && allotment.room > 0 && first && lane.standing === "unproven" && grantTrial(lane)) count = 1;
        if (count === 0) return 0;
        speculative += count - assured;
        allotment.room -= count;
        return count;
      },
    };
    return allotment;
  }

  byteAllowance(lane: Lane): number {
    const assured = lane.heavyBytesInFlight === 0 && lane.standing !== "hangs";
    return Math.floor(HEAVY_BYTES * (assured ? 1 : SPECULATIVE_SHARE)) - this.heavyBytes;
  }

  /** Makes a change to what a lane has in flight, or to its standing, and keeps the totals in step. */
  update(lane: Lane, change: () => void): void {
    this.count(lane, -1);
    change();
    this.count(lane, 1);
  }

  private count(lane: Lane, sign: 1 | -1): void {
    this.inFlight += sign * lane.inFlight;
    this.speculative += sign * lane.speculativeInFlight;
    this.heavyBytes += sign * lane.heavyBytesInFlight;
    if (lane.standing !== "unproven") return;
    const unproven = (this.unprovenByTenant.get(lane.tenantId) ?? 0) + sign * lane.inFlight;
    if (unproven === 0) this.unprovenByTenant.delete(lane.tenantId);
    else this.unprovenByTenant.set(lane.tenantId, unproven);
  }
}
