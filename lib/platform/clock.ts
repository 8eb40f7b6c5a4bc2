import { oncePerProcess } from "@/lib/contracts/common/once-per-process";

// The time by the database's clock, without a query. A process's own clock may be wrong by any amount, or step, so it only
// serves until the first reading of the database's. From then on the time is carried forward on the monotonic clock.

function monotonicMs(): number {
  return process.uptime() * 1000;
}

/** The database's time when the monotonic clock stood at zero. */
let origin = Date.now() - monotonicMs();

export const clock = oncePerProcess("clock", {
  /** In epoch milliseconds. */
  now(): number {
    return Math.floor(origin + monotonicMs());
  },

  date(): Date {
    return new Date(clock.now());
  },

  /** How far the process's own clock is ahead, for a library that reads no other. */
  ownErrorMs(): number {
    return Date.now() - clock.now();
  },

  /**
   * Sets the clock by a query that gives the database's time, in whole epoch milliseconds. The database read its clock at some
   * moment between the question and the answer. This one moves only as far as it must to agree, so a slow answer does no harm.
   */
  async setBy(read: () => Promise<number>): Promise<void> {
    const askedAt = monotonicMs();
    const time = await read();
    origin = Math.min(Math.max(origin, time - monotonicMs()), time + 1 - askedAt);
  },
});
