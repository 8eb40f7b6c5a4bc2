import { openDestination } from "@/lib/domain/endpoints/destination";
import { clock } from "@/lib/platform/clock";
import type { Services } from "@/lib/platform/services";
import type { Outcome } from "@/lib/protocol/outcome";
import { unpreparedOutcome, type Unprepared } from "@/lib/protocol/own-failure";
import { buildRequest, prepareTarget, type OutgoingRequest, type Target } from "@/lib/protocol/request";
import type { ArmedDelivery, EndpointConfiguration } from "@/lib/queue/dispatch/claim";

/** The deliveries that one request carries. They are all for one endpoint. */
export type Cargo = [ArmedDelivery, ...ArmedDelivery[]];

/** A request to send, or the outcome to record in its place. */
export type Prepared = { request: OutgoingRequest; target: Target } | { request: null; outcome: Outcome };

/** Decides which of an endpoint's deliveries share a request. `prepare` must put all of them in its body. */
export function pack(deliveries: ArmedDelivery[]): Cargo[] {
  return deliveries.map((delivery) => [delivery]);
}

export function prepare(target: Target | Unprepared, [delivery]: Cargo): Promise<Prepared> {
  if (typeof target === "string") return Promise.resolve({ request: null, outcome: unpreparedOutcome(target) });
  const request = buildRequest(target, {
    eventId: delivery.event_id,
    eventType: delivery.event_type,
    occurredAt: Math.round(delivery.occurred_at),
    payload: delivery.payload,
    attemptNumber: delivery.number - delivery.lost_attempts - delivery.deferrals,
    now: clock.now(),
    frozenStamp: delivery.frozen_stamp,
  });
  return Promise.resolve({ request, target });
}

/** What an endpoint's requests have in common, or why none can be made. That must not stop the rest of its claim. */
export function targetOf(
  { cipher, log }: Services,
  endpointId: string,
  configuration: EndpointConfiguration,
): Target | Unprepared {
  const now = clock.now();
  let cause: Unprepared = "unreadable_secrets";
  try {
    const destination = openDestination(cipher, configuration);
    const secrets = configuration.secrets.map(({ id, sealed_value, signs_in_ms, expires_in_ms }) => ({
      id,
      value: cipher.open(sealed_value),
      signsFrom: now + signs_in_ms,
      expiresAt: expires_in_ms === null ? null : now + expires_in_ms,
    }));
    cause = "cannot_sign";
    return prepareTarget({ endpointId, ...destination, policy: configuration.policy, secrets });
  } catch (err) {
    log.error({ err, endpointId, cause }, "Cannot read an endpoint's secrets");
    return cause;
  }
}
