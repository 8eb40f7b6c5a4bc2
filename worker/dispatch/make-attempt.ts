import { clock } from "@/lib/platform/clock";
import type { Outcome } from "@/lib/protocol/outcome";
import { buildRequest, type Target } from "@/lib/protocol/request";
import type { ArmedDelivery } from "@/lib/queue/dispatch/claim";
import type { Sender } from "@/worker/sender/sender";
import { followUp, type FollowUp } from "./follow-up";
import type { Finished } from "./settler";

/** When a claim was armed, on the database's clock. */
export interface Arming {
  epochMs: number;
  text: string;
}

export interface Attempted extends Pick<Finished, "result" | "retryAt">, Pick<FollowUp, "waitSeconds"> {
  outcome: Outcome;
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
    attemptNumber: delivery.number - delivery.lost_attempts - delivery.deferrals,
    now: clock.now(),
    frozenStamp: delivery.frozen_stamp,
  });
  // The request has its own copy, and this one would otherwise live as long as the slowest of its claim.
  delivery.payload = "";
  const outcome = await sender.send(target, request);

  const { delaySeconds, uncounted, waitSeconds } = followUp(policy, delivery, outcome);
  // A stamp that no receiver has seen would only grow stale.
  const freezes = delaySeconds !== null && !policy.resign_retries && uncounted !== "lost";
  return {
    outcome,
    waitSeconds,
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
      uncounted,
      frozen_stamp: freezes ? request.stamp : undefined,
    },
  };
}
