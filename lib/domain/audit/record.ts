import type { AuditAction } from "@/lib/contracts/access/audit";
import type { Transaction } from "@/lib/platform/database/connect";
import { newId } from "@/lib/platform/ids";
import { maskUrl } from "@/lib/protocol/url-secrets";
import type { Context } from "@/lib/domain/context";

/** Its id alone, if it belongs to no tenant. */
type Target = string | { id: string; tenant_id: string | null };

/** Never a secret. A URL may be given whole: its tokens are masked here. `reason` is what the actor gave as theirs. */
type Details = { reason?: string } & Record<string, string | number | boolean | null | object | undefined>;

export type Deed = [action: AuditAction, target: Target, details?: Details];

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
    data: deeds.map(([action, target, { reason, ...details } = {}]) => {
      const { id: target_id, tenant_id } = typeof target === "string" ? { id: target, tenant_id: null } : target;
      const { actor } = context;
      return { id: newId("aud"), tenant_id, action, actor, target_id, reason, details: withUrlsMasked(details) };
    }),
  });
}

export function recordAudit(tx: Transaction, context: Context, ...deed: Deed): Promise<void> {
  return recordAudits(tx, context, [deed]);
}
