import { expect, test } from "vitest";
import { auditActionSchema, type AuditEntry } from "@/lib/contracts/access/audit";
import { auditMessages } from "@/lib/i18n/messages/ui/audit";
import { isOpenLink, targetAddress } from "./audit-target";

function entry(fields: Partial<AuditEntry>): AuditEntry {
  const actor = { type: "system", id: null, name: "Chasqui" } as const;
  const blank = { id: "", tenant_id: null, target_id: "", reason: null, details: {}, created_at: "" };
  return { ...blank, action: "tenant.named", actor, ...fields };
}

test("the audit log has a sentence for each action, and for no other", () => {
  const worded = Object.entries(auditMessages.en.deeds).flatMap(([noun, verbs]) =>
    Object.keys(verbs).map((verb) => `${noun}.${verb}`),
  );
  expect(worded.sort()).toEqual(auditActionSchema.options.toSorted());
});

test("an entry leads to its target, unless that has gone or the reader may not see it", () => {
  expect(targetAddress(entry({ target_id: "a&b#c" }), false)).toBe("/tenants?tenant=a%26b%23c");
  const replay = entry({ action: "event.replayed", details: { delivery_id: "dlv_1" } });
  expect(targetAddress(replay, false)).toBe("/deliveries?delivery=dlv_1");
  expect(targetAddress(entry({ action: "tenant.erased" }), true)).toBeNull();
  expect(targetAddress(entry({ action: "api_key.created" }), true)).toBe("/settings?tab=keys");
  expect(targetAddress(entry({ action: "api_key.created" }), false)).toBeNull();
});

test("a portal link is open until it expires or is revoked", () => {
  const opened = entry({
    action: "portal.opened",
    target_id: "key_1",
    details: { expires_at: new Date(10).toISOString() },
  });
  const revoked = (target_id: string) => entry({ action: "api_key.revoked", target_id });
  expect(isOpenLink(opened, [revoked("key_2"), opened], 9)).toBe(true);
  expect(isOpenLink(opened, [revoked("key_1"), opened], 9)).toBe(false);
  expect(isOpenLink(opened, [opened], 10)).toBe(false);
  expect(isOpenLink(entry({ action: "api_key.created" }), [], 9)).toBe(false);
});
