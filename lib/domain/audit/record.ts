import type { AuditAction } from "@/lib/contracts/access/audit";
import type { Transaction } from "@/lib/platform/database/connect";
import { newId } from "@/lib/platform/ids";
import { maskUrl } from "@/lib/protocol/url-secrets";
import type { Context } from "@/lib/domain/context";

export interface Deed {
  action: AuditAction;
  tenantId: string | null;
  targetId: string;
  reason?: string;
  /** Never a secret. A URL may be given whole: its tokens are masked here. */
  details?: Record<string, string | number | boolean | null | string[] | undefined>;
}

export function withUrlsMasked<Details extends object>(details: Details): Details {
  const masked = Object.entries(details).map(([name, value]: [string, unknown]) => [
    name,
    typeof value === "string" && /^https?:\/\//.test(value) ? maskUrl(value) : value,
  ]);
  return Object.fromEntries(masked) as Details;
}

/** Call it in the transaction that does the deeds, so that neither stands without the other. */
export async function recordAudits(tx: Transaction, context: Context, deeds: Deed[]): Promise<void> {
  await tx.auditEntry.createMany({
    data: deeds.map((deed) => ({
      id: newId("aud"),
      tenant_id: deed.tenantId,
      action: deed.action,
      actor: context.actor,
      target_id: deed.targetId,
      reason: deed.reason,
      details: deed.details && withUrlsMasked(deed.details),
    })),
  });
}

export function recordAudit(tx: Transaction, context: Context, deed: Deed): Promise<void> {
  return recordAudits(tx, context, [deed]);
}
