import type { PutTenantInput, Tenant } from "@/lib/contracts/tenants";
import { recordAudit } from "@/lib/domain/audit/record";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { transact } from "@/lib/domain/transact";
import { ensureTenant } from "./ensure";
import { presentTenant } from "./read";

export async function putTenant(context: Context, id: string, { name }: PutTenantInput): Promise<Tenant> {
  visibleTenant(context, id);
  return await transact(context.services, async (tx) => {
    await ensureTenant(tx, id);
    const tenant = await tx.tenant.findUniqueOrThrow({ where: { id } });
    if (name === undefined || name === tenant.name) return presentTenant(tenant);
    await recordAudit(tx, context, { action: "tenant.named", tenantId: id, targetId: id, details: { name } });
    return presentTenant(await tx.tenant.update({ where: { id }, data: { name } }));
  });
}
