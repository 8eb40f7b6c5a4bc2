import type { Policy } from "@/lib/contracts/policies/policy";
import { deferredDelaySeconds, MOST_DEFERRALS, nextRetryDelaySeconds } from "@/lib/contracts/policies/retry-schedule";
import type { Outcome } from "@/lib/protocol/outcome";
import { ownFailureOf } from "@/lib/protocol/own-failure";
import { packHeaders } from "@/lib/protocol/packed-headers";
import type { OutgoingRequest } from "@/lib/protocol/request";
import type { ArmedDelivery } from "@/lib/queue/dispatch/claim";
import type { Observation } from "./evidence";
import type { Result } from "./settler";

/** What the deliveries of one request have in common once it has ended. */
interface Ended extends Pick<Observation, "state" | "waitSeconds"> {
  url: string;
  policy: Policy;
  startedAt: string;
  request: OutgoingRequest | null;
  outcome: Outcome;
}

interface FollowUp extends Pick<Result, "uncounted"> {
  /** Until the delivery's next attempt; null when there is none. */
  delaySeconds: number | null;
}

const DONE: FollowUp = { delaySeconds: null };

/** One delivery's attempt as it is stored, with what its policy says must follow. */
export function resultOf(delivery: ArmedDelivery, ended: Ended): Result {
  const { policy, request, outcome, state } = ended;
  const { delaySeconds, uncounted } = outcome.acknowledged ? DONE : afterFailure(delivery, ended);
  // A stamp that no receiver has seen would only grow stale.
  const freezes = delaySeconds !== null && !policy.resign_retries && uncounted !== "lost";
  return {
    delivery_id: delivery.delivery_id,
    number: delivery.number,
    status: outcome.acknowledged ? "acknowledged" : "failed",
    url: ended.url,
    started_at: ended.startedAt,
    duration_ms: outcome.durationMs,
    request_headers: request ? packHeaders(request.loggedHeaders) : undefined,
    response_status: outcome.responseStatus ?? undefined,
    response_headers: outcome.responseHeaders ? packHeaders(outcome.responseHeaders) : undefined,
    response_body: outcome.responseBody ?? undefined,
    error: outcome.error ?? undefined,
    cause: outcome.cause ?? undefined,
    body_dropped: outcome.bodyDropped || undefined,
    enveloped: policy.envelope === "event" || undefined,
    uncounted,
    down: state === "down" || state === "gone" || undefined,
    frozen_stamp: freezes ? request?.stamp : undefined,
    retryAt: delaySeconds === null ? null : performance.now() + delaySeconds * 1000,
  };
}

function afterFailure(delivery: ArmedDelivery, { policy, outcome, waitSeconds }: Ended): FollowUp {
  const { number, lost_attempts, early_probes, deferrals, early_by_ms, spent_ms } = delivery;
  // A probe made ahead of the schedule leaves the schedule as it was.
  const earlyBySeconds = Math.max(0, (early_by_ms ?? 0) - outcome.durationMs) / 1000;
  if (ownFailureOf(outcome)) return { uncounted: "lost", delaySeconds: earlyBySeconds };

  const progress = {
    failedAttempts: number - lost_attempts - early_probes - deferrals,
    spentSeconds: (spent_ms + outcome.durationMs) / 1000,
  };
  if (waitSeconds !== undefined && deferrals < MOST_DEFERRALS) {
    const delaySeconds = deferredDelaySeconds(policy, progress, deferrals, waitSeconds);
    return { uncounted: "deferred", delaySeconds: Math.max(delaySeconds, earlyBySeconds) };
  }
  if (early_by_ms !== null) return { uncounted: "early_probe", delaySeconds: earlyBySeconds };
  return { delaySeconds: nextRetryDelaySeconds(policy, progress) };
}
