import { timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { BUILT_IN_POLICIES } from "@/lib/contracts/policies/built-in-policies";
import type { Policy } from "@/lib/contracts/policies/policy";
import { signingKey } from "./secrets";
import { createSigner } from "./signature";

export interface ReceivedWebhook {
  headers: IncomingHttpHeaders;
  body: Buffer;
  secret: string;
}

const countHeaders = ({ headers }: Policy): number => Object.values(headers).filter(Boolean).length;

/** One policy's headers may be a subset of another's. */
const MOST_HEADERS_FIRST = Object.entries(BUILT_IN_POLICIES).sort(([, a], [, b]) => countHeaders(b) - countHeaders(a));

/**
 * Finds the built-in policy whose headers a request carries and checks its signature, though not its age.
 * Null when the headers are those of none.
 */
export function verifyWebhook(webhook: ReceivedWebhook): { policy: string; valid: boolean } | null {
  const match = MOST_HEADERS_FIRST.find(([, policy]) =>
    Object.entries(policy.headers).every(
      // An endpoint may rename the idempotency header.
      ([role, name]) => name === null || role === "idempotency" || name.toLowerCase() in webhook.headers,
    ),
  );
  return match ? { policy: match[0], valid: isSignedBy(match[1], webhook) } : null;
}

function isSignedBy(policy: Policy, { headers, body, secret }: ReceivedWebhook): boolean {
  const key = signingKey(policy, secret);
  if (key === null) return false;
  const read = (name: string | null): string => String((name && headers[name.toLowerCase()]) ?? "");
  const received = read(policy.headers.signature);
  const timestamp = /^t=(\d+),/.exec(received)?.[1] ?? read(policy.headers.timestamp);
  const expected = createSigner(policy)([{ key }], { id: read(policy.headers.id), timestamp, body });
  // During a rotation the header holds further signatures, so it need only include each expected part.
  const separator = policy.signature === "standard" ? " " : ",";
  const offered = received.split(separator);
  return expected.split(separator).every((part) => offered.some((candidate) => isSameText(candidate, part)));
}

function isSameText(a: string, b: string): boolean {
  const [left, right] = [Buffer.from(a), Buffer.from(b)];
  return left.length === right.length && timingSafeEqual(left, right);
}
