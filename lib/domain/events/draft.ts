import { createHash } from "node:crypto";
import type { PublishInput } from "@/lib/contracts/history/events";
import type { Draft } from "./repeats";

/** The operation of a single event's idempotency key, however it was published. */
export const PUBLISH_OPERATION = "publish";

/** `uid` is an id of the publisher's own, which no other stored event of the tenant may have. */
export type EventInput = PublishInput & { uid?: string };

export function fingerprintOf(items: EventInput[]): string {
  const hash = createHash("sha256");
  for (const { tenant_id, type, occurred_at, channels = [], payload, uid } of items) {
    hash
      .update(JSON.stringify([tenant_id, type, occurred_at?.first, channels, payload.text.length]))
      .update(payload.text);
    if (uid !== undefined) hash.update(uid);
  }
  return hash.digest("base64url");
}

export function draftEvent(id: string, item: EventInput, key?: string, field = ""): Draft {
  return {
    id,
    tenantId: item.tenant_id,
    type: item.type,
    channels: item.channels ?? [],
    occurredAt: item.occurred_at?.first ?? null,
    occurredBy: item.occurred_at?.last,
    payload: item.payload.text,
    uid: item.uid,
    payloadBytes: Buffer.byteLength(item.payload.text),
    claim:
      key === undefined
        ? undefined
        : { tenant_id: item.tenant_id, operation: PUBLISH_OPERATION, key, fingerprint: fingerprintOf([item]), field },
  };
}
