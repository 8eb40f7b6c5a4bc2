import { createHash } from "node:crypto";
import type { PublishInput } from "@/lib/contracts/events";
import type { Draft } from "./repeats";

/** The operation of a single event's idempotency key, however it was published. */
export const PUBLISH_OPERATION = "publish";

export function fingerprintOf(items: PublishInput[]): string {
  const hash = createHash("sha256");
  for (const { tenant_id, type, occurred_at, channels = [], payload } of items) {
    hash.update(JSON.stringify([tenant_id, type, occurred_at, channels, payload.text.length])).update(payload.text);
  }
  return hash.digest("base64url");
}

export function draftEvent(id: string, mintedAt: number, item: PublishInput, key?: string, field = ""): Draft {
  return {
    id,
    mintedAt,
    tenantId: item.tenant_id,
    type: item.type,
    channels: item.channels ?? [],
    occurredAt: item.occurred_at ?? null,
    payload: item.payload.text,
    payloadBytes: Buffer.byteLength(item.payload.text),
    claim:
      key === undefined
        ? undefined
        : { tenant_id: item.tenant_id, operation: PUBLISH_OPERATION, key, fingerprint: fingerprintOf([item]), field },
  };
}
