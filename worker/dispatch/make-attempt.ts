import type { Policy } from "@/lib/contracts/policy";
import { nextRetryDelaySeconds, postponedDelaySeconds } from "@/lib/contracts/retry-schedule";
import type { Outcome } from "@/lib/protocol/outcome";
import { buildRequest, type Target } from "@/lib/protocol/request";
import { readRetryAfter } from "@/lib/protocol/retry-after";
import type { ArmedDelivery } from "@/lib/queue/claim";
import type { Sender } from "@/worker/sender/sender";
import type { Finished } from "./settler";

/** When a claim was armed, on the database's clock. */
export interface Arming {
  epochMs: number;
  text: string;
}

export interface Attempted extends Omit<Finished, "lease" | "sign"> {
  outcome: Outcome;
}

const ASKS_TO_WAIT: (number | null)[] = [429, 503];

/** In seconds; null when the policy gives up. A probe made ahead of the schedule leaves the schedule as it was. */
function delayAfterFailure(policy: Policy, delivery: ArmedDelivery, armed: Arming, outcome: Outcome): number | null {
  const progress = {
    failedAttempts: delivery.number - delivery.lost_attempts - delivery.early_probes,
    secondsSinceFirstAttempt:
      (armed.epochMs - (delivery.first_attempt_at ?? armed.epochMs) + outcome.durationMs) / 1000,
  };
  const planned =
    delivery.early_by_ms === null
      ? nextRetryDelaySeconds(policy, progress)
      : Math.max(0, delivery.early_by_ms - outcome.durationMs) / 1000;
  if (planned === null || !policy.adaptive || !ASKS_TO_WAIT.includes(outcome.responseStatus)) return planned;
  return postponedDelaySeconds(policy, progress, planned, readRetryAfter(outcome.retryAfter, Date.now()) ?? 0);
}

/** Sends one armed delivery, and works out from its policy what follows. */
export async function makeAttempt(
  sender: Sender,
  target: Target,
  delivery: ArmedDelivery,
  armed: Arming,
): Promise<Attempted> {
  const { policy } = target;
  const request = buildRequest(target, {
    eventId: delivery.event_id,
    eventType: delivery.event_type,
    occurredAt: Math.round(delivery.occurred_at),
    payload: delivery.payload,
    attemptNumber: delivery.number - delivery.lost_attempts,
    now: Date.now(),
    frozenStamp: delivery.frozen_stamp,
  });
  // The request has its own copy, and this one would otherwise live as long as the slowest of its claim.
  delivery.payload = "";
  const outcome = await sender.send(target, request);

  const delaySeconds = outcome.acknowledged ? null : delayAfterFailure(policy, delivery, armed, outcome);
  return {
    outcome,
    retryAt: delaySeconds === null ? null : performance.now() + delaySeconds * 1000,
    result: {
      delivery_id: delivery.delivery_id,
      number: delivery.number,
      status: outcome.acknowledged ? "acknowledged" : "failed",
      url: target.url,
      started_at: armed.text,
      duration_ms: outcome.durationMs,
      request_headers: request.loggedHeaders,
      response_status: outcome.responseStatus ?? undefined,
      response_headers: outcome.responseHeaders ?? undefined,
      response_body: outcome.responseBody ?? undefined,
      error: outcome.error ?? undefined,
      cause: outcome.cause ?? undefined,
      body_dropped: outcome.bodyDropped || undefined,
      enveloped: policy.envelope === "event" || undefined,
      early_probe: delivery.early_by_ms !== null || undefined,
      frozen_stamp: delaySeconds === null || policy.resign_retries ? undefined : request.stamp,
    },
  };
}
