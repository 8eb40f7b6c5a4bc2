import { envelop } from "@/lib/contracts/policies/envelope";
import { chooseSigning, type Stamp } from "./stamp";
import type { Target } from "./target";

export type { Stamp } from "./stamp";
export { prepareTarget, type Target, type TargetSettings } from "./target";

export interface AttemptInput {
  eventId: string;
  eventType: string;
  /** Epoch milliseconds; the envelope's `created_at`. */
  occurredAt: number;
  payload: string;
  attemptNumber: number;
  /** Epoch milliseconds. */
  now: number;
  /** The stamp of an earlier attempt, which a policy with `resign_retries: false` repeats. */
  frozenStamp: Stamp | null;
}

export interface OutgoingRequest {
  /** Names and values in turn. */
  headers: string[];
  body: Buffer;
  stamp: Stamp;
  /** `name: value` lines, with the values of custom headers and credentials masked. */
  loggedHeaders: string;
}

export function buildRequest(target: Target, attempt: AttemptInput): OutgoingRequest {
  const { policy } = target;
  const { eventId } = attempt;
  const signing = chooseSigning(policy, target.secrets, attempt.now, attempt.frozenStamp);
  const timestamp = String(signing.timestamp);
  const body = Buffer.from(
    policy.envelope === "event"
      ? envelop({ id: eventId, type: attempt.eventType, occurredAt: attempt.occurredAt }, attempt.payload)
      : attempt.payload,
  );
  const request: OutgoingRequest = {
    headers: target.fixedHeaders.slice(),
    body,
    stamp: { timestamp: signing.timestamp, secretIds: signing.secrets.map((secret) => secret.id) },
    loggedHeaders: target.loggedFixedHeaders,
  };
  const signature = target.sign(signing.secrets, { id: eventId, timestamp, body });
  addHeader(request, policy.headers.id, eventId);
  addHeader(request, policy.headers.type, attempt.eventType);
  addHeader(request, policy.headers.timestamp, timestamp);
  addHeader(request, policy.headers.signature, signature);
  addHeader(request, policy.headers.attempt, String(attempt.attemptNumber));
  addHeader(request, target.idempotencyHeader, `${eventId}-${target.endpointId}`);
  addHeader(request, policy.headers.id_copy, eventId);
  addHeader(request, policy.headers.timestamp_copy, timestamp);
  addHeader(request, policy.headers.signature_copy, signature);
  return request;
}

function addHeader(request: OutgoingRequest, name: string | null, value: string): void {
  if (name === null) return;
  request.headers.push(name, value);
  request.loggedHeaders += `\n${name}: ${value}`;
}
