import { performance } from "node:perf_hooks";
import { overloaded, tooManyRequests, unavailable } from "@/lib/contracts/common/problems";
import type { Services } from "@/lib/platform/services";
import { Shares } from "@/lib/platform/shares";

/** Whom a request counts against. */
export interface Holder {
  id: string;
  /** A tenant, or an address with no credential. The operator's own people and programs are not refused for their share. */
  isLimited: boolean;
}

/** Reads are costly in processor time too, so a tenant gets only half of the seats even when the rest are idle. */
const RESERVE = 0.5;
/** Work that is done sooner than this holds nobody up, and earns no rest. */
const SHORTEST_REST_MS = 5;
const LONGEST_REST_MS = 1000;

/** Shares the database's connections and the process's time among callers. A request holds a seat while it works with them. */
export class Seats {
  private readonly shares: Shares;
  /** By holder, in the order of their next turn. */
  private readonly waiting = new Map<string, { holder: Holder; line: Set<() => void> }>();
  /** Holders who get no seat until their timer fires. */
  private readonly resting = new Map<string, NodeJS.Timeout>();

  constructor(
    count: number,
    private readonly patienceMs: number,
  ) {
    this.shares = new Shares(count, { reserve: RESERVE });
  }

  /** The work may leave its seat before it ends. */
  async run<Result>(
    holder: Holder,
    work: (leave: () => void) => Promise<Result> | Result,
    patienceMs = this.patienceMs,
  ): Promise<Result> {
    if (!this.waiting.has(holder.id) && this.maySit(holder)) this.shares.add(holder.id, 1);
    else await this.waitForSeat(holder, patienceMs);
    const before = performance.eventLoopUtilization();
    let isSeated = true;
    const leave = (): void => {
      if (!isSeated) return;
      isSeated = false;
      this.shares.add(holder.id, -1);
      const { active, idle } = performance.eventLoopUtilization(before);
      this.rest(holder.id, (holder.isLimited ? 2 : 1) * active - idle);
      this.seatWaiting();
    };
    try {
      return await work(leave);
    } finally {
      leave();
    }
  }

  /** Makes each piece of a long answer in a seat of its own, so that a slow reader holds none. */
  async *pace(holder: Holder, pieces: AsyncIterable<string>): AsyncIterable<string> {
    const iterator = pieces[Symbol.asyncIterator]();
    for (;;) {
      // The answer has begun, so it is too late to refuse it.
      const next = await this.run(holder, () => iterator.next(), Infinity);
      if (next.done) return;
      yield next.value;
    }
  }

  /** One key may make all of a company's calls, so the operator's callers need leave only the last seat free. */
  private maySit({ id, isLimited }: Holder): boolean {
    return !this.resting.has(id) && (this.shares.allowance(id, 1) > 0 || (!isLimited && this.shares.free > 1));
  }

  /**
   * A holder with a line of requests leaves the process to others for half of the time, and a tenant for two thirds. Node
   * accepts one connection in each round of its loop, so a publish could not even connect if long answers filled every round.
   */
  private rest(id: string, ms: number): void {
    if (ms < SHORTEST_REST_MS || !this.waiting.has(id)) return;
    clearTimeout(this.resting.get(id));
    const resume = (): void => {
      this.resting.delete(id);
      this.seatWaiting();
    };
    this.resting.set(id, setTimeout(resume, Math.min(ms, LONGEST_REST_MS)));
  }

  private waitForSeat(holder: Holder, patienceMs: number): Promise<void> {
    const { id, isLimited } = holder;
    return new Promise((resolve, reject) => {
      const line = this.waiting.get(id)?.line ?? new Set();
      const giveUp = (): void => {
        line.delete(sit);
        if (line.size === 0) this.waiting.delete(id);
        const isOwnDoing = this.shares.heldBy(id) > 0 || this.resting.has(id);
        if (!isOwnDoing) reject(unavailable("database_away"));
        else reject(isLimited ? tooManyRequests() : overloaded());
      };
      const timer = patienceMs === Infinity ? undefined : setTimeout(giveUp, patienceMs);
      function sit(): void {
        clearTimeout(timer);
        resolve();
      }
      this.waiting.set(id, { holder, line: line.add(sit) });
    });
  }

  /** A holder that is seated and still has a line goes to the back, where this loop meets it again. */
  private seatWaiting(): void {
    for (const [id, { holder, line }] of this.waiting) {
      if (this.shares.free === 0) return;
      const [sit] = line;
      if (!sit || !this.maySit(holder)) continue;
      this.shares.add(id, 1);
      line.delete(sit);
      this.waiting.delete(id);
      if (line.size > 0) this.waiting.set(id, { holder, line });
      sit();
    }
  }
}

/** One connection stays free, for what is asked outside a seat. A request waits for a seat as long as it would for a connection. */
export function createSeats({ db: { pool } }: Services): Seats {
  const { max, connectionTimeoutMillis = Infinity } = pool.options;
  return new Seats(Math.max(1, max - 1), connectionTimeoutMillis);
}
