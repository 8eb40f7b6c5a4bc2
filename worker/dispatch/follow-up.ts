import type { Policy } from "@/lib/contracts/policies/policy";
import { deferredDelaySeconds, MOST_DEFERRALS, nextRetryDelaySeconds } from "@/lib/contracts/policies/retry-schedule";
import { clock } from "@/lib/platform/clock";
import type { Outcome } from "@/lib/protocol/outcome";
import { ownFailureOf } from "@/lib/protocol/own-failure";
import { askedWaitSeconds } from "@/lib/protocol/retry-after";
import type { ArmedDelivery } from "@/lib/queue/dispatch/claim";
import type { AttemptResult } from "@/lib/queue/dispatch/settle";

/** What follows from an attempt's outcome. */
export interface FollowUp extends Pick<AttemptResult, "uncounted"> {
  /** Until the delivery's next attempt; null when there is none. */
  delaySeconds: number | null;
  /** Set when the whole endpoint must wait. It is 0 if the receiver named no time. */
  waitSeconds?: number;
}

const DONE: FollowUp = { delaySeconds: null };

export function followUp(policy: Policy, delivery: ArmedDelivery, outcome: Outcome): FollowUp {
  if (outcome.acknowledged) return DONE;
  const { number, lost_attempts, early_probes, deferrals, early_by_ms, spent_ms } = delivery;
  // A probe made ahead of the schedule leaves the schedule as it was.
  const earlyBySeconds = Math.max(0, (early_by_ms ?? 0) - outcome.durationMs) / 1000;
  if (ownFailureOf(outcome)) return { uncounted: "lost", delaySeconds: earlyBySeconds };

  const progress = {
    failedAttempts: number - lost_attempts - early_probes - deferrals,
    spentSeconds: (spent_ms + outcome.durationMs) / 1000,
  };
  const waitSeconds = policy.adaptive ? askedWaitSeconds(outcome, clock.now()) : undefined;
  if (waitSeconds !== undefined && deferrals < MOST_DEFERRALS) {
    const delaySeconds = deferredDelaySeconds(policy, progress, deferrals, waitSeconds);
    return { uncounted: "deferred", delaySeconds: Math.max(delaySeconds, earlyBySeconds), waitSeconds };
  }
  if (early_by_ms !== null) return { uncounted: "early_probe", delaySeconds: earlyBySeconds, waitSeconds };
  return { delaySeconds: nextRetryDelaySeconds(policy, progress), waitSeconds };
}
