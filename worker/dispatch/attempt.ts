import { nextRetryDelaySeconds } from "@/lib/contracts/retry-schedule";
import type { Outcome } from "@/lib/protocol/outcome";
import { buildRequest, type Target } from "@/lib/protocol/request";
import type { ArmedDelivery } from "@/lib/queue/claim";
import type { Sender } from "@/worker/sender/sender";
import type { Finished } from "./settler";

/** When a claim was armed, on the database's clock. */
export interface Arming {
  epochMs: number;
  text: string;
}

export interface Attempted extends Omit<Finished, "lease"> {
  outcome: Outcome;
}

/** Sends one armed delivery, and works out from its policy what follows. */
export async function attempt(
  sender: Sender,
  target: Target,
  delivery: ArmedDelivery,
  armed: Arming,
): Promise<Attempted> {
  const { policy } = target;
  const attemptNumber = delivery.number - delivery.lost_attempts;
  const request = buildRequest(target, {
    eventId: delivery.event_id,
    eventType: delivery.event_type,
    occurredAt: Math.round(delivery.occurred_at),
    payload: delivery.payload,
    attemptNumber,
    now: Date.now(),
    frozenStamp: delivery.frozen_stamp,
  });
  // The request has its own copy, and this one would otherwise live as long as the slowest of its claim.
  delivery.payload = "";
  const outcome = await sender.send(target, request);

  const sinceFirstMs = armed.epochMs - (delivery.first_attempt_at ?? armed.epochMs) + outcome.durationMs;
  const delaySeconds = outcome.acknowledged
    ? null
    : nextRetryDelaySeconds(policy, { failedAttempts: attemptNumber, secondsSinceFirstAttempt: sinceFirstMs / 1000 });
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
      frozen_stamp: delaySeconds === null || policy.resign_retries ? undefined : request.stamp,
    },
  };
}
