import { createHash } from "node:crypto";
import type { PublishInput } from "@/lib/contracts/history/events";
import { PUBLISH_OPERATIONS, type KeyUse } from "@/lib/domain/idempotency/keys";
import type { NewEvent } from "@/lib/queue/publishing/enqueue";

export type PublishKeyUse = KeyUse & { tenant_id: string; operation: string };

export interface Draft extends NewEvent {
  keyUse?: PublishKeyUse;
}

/** One request's events: all of them are stored, or none. */
export interface Publication {
  drafts: Draft[];
  /** The key of a batch as a whole. */
  keyUse?: PublishKeyUse;
  /** The stored key that the request came with, for the commit to check. */
  apiKeyId: string | null;
  /** The commit refuses the publication unless this tenant exists already. */
  requiredTenantId?: string;
}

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

export function draftEvent(id: string, item: EventInput, key?: string, field?: string): Draft {
  const operation = PUBLISH_OPERATIONS.event;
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
    keyUse:
      key === undefined
        ? undefined
        : { tenant_id: item.tenant_id, operation, key, fingerprint: fingerprintOf([item]), field },
  };
}
