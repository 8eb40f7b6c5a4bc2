import { nullOn, Problem } from "@/lib/contracts/common/problems";
import type { Tenant, TenantChange } from "@/lib/contracts/access/tenants";
import { recordAudit } from "@/lib/domain/audit/record";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { transactOnce } from "@/lib/domain/idempotency";
import type { Prisma } from "@/lib/platform/database/generated/client";
import { newId } from "@/lib/platform/ids";
import { getTenant } from "./read";

interface NewTenant extends TenantChange {
  /** Generated when it is left out. */
  id?: string;
  name: string;
}

/** Refuses an id that is taken. */
export async function createTenant(context: Context, input: NewTenant): Promise<Tenant> {
  const { id = newId("app"), name } = input;
  visibleTenant(context, id);
  // Only the id is remembered for a repeat: the key of a generated one outlives the tenant's erasure.
  const operation = { name: "create_tenant", tenantId: input.id ?? null, input } as const;
  const createdId = await transactOnce(context, operation, async (tx) => {
    const data = { id, name, metadata: input.metadata as Prisma.InputJsonObject | undefined };
    const { count } = await tx.tenant.createMany({ data, skipDuplicates: true });
    if (count === 0) throw new Problem("tenant_exists", { uid: id });
    await recordAudit(tx, context, "tenant.named", { id, tenant_id: id }, { name });
    return id;
  });
  return getTenant(context, createdId);
}

/** Leaves a tenant that exists as it is. */
export async function getOrCreateTenant(
  context: Context,
  input: NewTenant,
): Promise<{ tenant: Tenant; created: boolean }> {
  const { id } = input;
  if (id === undefined) return { tenant: await createTenant(context, input), created: true };
  const existing = await getTenant(context, id).catch(nullOn("not_found"));
  if (existing) return { tenant: existing, created: false };
  const created = await createTenant(context, input).catch(nullOn("tenant_exists"));
  return { tenant: created ?? (await getTenant(context, id)), created: created !== null };
}
