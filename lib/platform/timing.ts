import { z } from "zod";

const timing = z.strictObject({
  /** How long a claim outlives its worker. */
  leaseMs: z.int().positive().default(12_000),
  /** How often a worker renews its leases. */
  renewalMs: z.int().positive().default(2000),
  /** How often a worker looks for what a rolled-back transaction left behind. */
  sweepMs: z.int().positive().default(10_000),
  /** How long a query may hear nothing before the database is asked about it, and how long that question may take. */
  silenceMs: z.int().positive().default(5000),
});

/** The waits by which a crash or a silence is noticed. They are not for users to set, but a test may shorten them. */
export type Timing = z.output<typeof timing>;

export function readTiming(json = "{}"): Timing {
  return timing.parse(JSON.parse(json));
}
