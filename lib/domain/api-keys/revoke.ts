import { found } from "@/lib/contracts/problems";
import { recordAudit } from "@/lib/domain/audit/record";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { transact } from "@/lib/domain/transact";
import { clock } from "@/lib/platform/clock";

export function revokeApiKey(context: Context, id: string): Promise<void> {
  return transact(context.services, async (tx) => {
    const { name, scope, tenant_id } = found(
      await tx.apiKey.findFirst({ where: { id, tenant_id: visibleTenant(context) } }),
    );
    const { count } = await tx.apiKey.updateMany({
      where: { id, revoked_at: null },
      data: { revoked_at: clock.date() },
    });
    if (count === 0) return;
    await recordAudit(tx, context, {
      action: "api_key.revoked",
      tenantId: tenant_id,
      targetId: id,
      details: { name, scope },
    });
  });
}
