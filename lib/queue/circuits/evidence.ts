// What the results of attempts say about their endpoints, as a settle is told it.

/** An endpoint's last requests in a batch of results, when all of them suggest that it is down. */
export interface Streak {
  endpoint_id: string;
  /** Of the endpoint as it was tried. After a change, those failures say nothing of it. */
  revision: number;
  failures: number;
  /** The first few different ones. */
  delivery_ids: string[];
  /** One was answered 410. */
  gone: boolean;
}

/** A receiver has told us to wait. */
export interface AskedWait extends Pick<Streak, "endpoint_id" | "revision"> {
  /** The longest that it asked for; 0 if it named no time. */
  seconds: number;
}

export interface Evidence {
  /** Endpoints that gave an answer, which ends an earlier streak. */
  answered: string[];
  /** Those of them that gave a success, which also closes an open circuit. */
  acknowledged: string[];
  /** Those of them whose success was a probe's, which also ends a wait. Any other left before the wait began. */
  probed: string[];
  streaks: Streak[];
  waits: AskedWait[];
}

export const NO_EVIDENCE: Evidence = { answered: [], acknowledged: [], probed: [], streaks: [], waits: [] };
