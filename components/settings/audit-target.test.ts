import { expect, test } from "vitest";
import { auditActionSchema, type AuditEntry } from "@/lib/contracts/audit";
import { auditMessages } from "@/lib/i18n/messages/ui/audit";
import { targetAddress } from "./audit-target";

function entry(fields: Partial<AuditEntry>): AuditEntry {
  const actor = { type: "system", id: null, name: "Chasqui" } as const;
  const blank = { id: "", tenant_id: null, target_id: "", reason: null, details: {}, created_at: "" };
  return { ...blank, action: "tenant.named", actor, ...fields };
}

test("the audit log has a sentence for each action, and for no other", () => {
  const worded = Object.entries(auditMessages.en.deeds).flatMap(([noun, verbs]) =>
    Object.keys(verbs).map((verb) => `${noun}.${verb}`),
  );
  expect(worded).toEqual(auditActionSchema.options);
});

test("an entry leads to its target, unless that has gone or the reader may not see it", () => {
  expect(targetAddress(entry({ target_id: "a&b#c" }), false)).toBe("/tenants?tenant=a%26b%23c");
  const replay = entry({ action: "event.replayed", details: { delivery_id: "dlv_1" } });
  expect(targetAddress(replay, false)).toBe("/deliveries?delivery=dlv_1");
  expect(targetAddress(entry({ action: "tenant.erased" }), true)).toBeNull();
  expect(targetAddress(entry({ action: "api_key.created" }), true)).toBe("/settings?tab=keys");
  expect(targetAddress(entry({ action: "api_key.created" }), false)).toBeNull();
});
