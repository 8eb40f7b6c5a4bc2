import { invalidField, Problem } from "@/lib/contracts/common/problems";
import type { DeliveryFilters } from "@/lib/contracts/history/deliveries";
import { visibleTenant, type Context } from "@/lib/domain/context";
import type { Transaction } from "@/lib/platform/database/connect";
import { onlyRow, raw, sql } from "@/lib/platform/database/sql";
import { notErased } from "@/lib/queue/erased";

/** The filters that name rows, with their table and what else makes a row visible. */
const NAMED = [
  ["endpoint_id", "endpoint", "true"],
  ["event_id", "event", notErased("tenant_id", "id")],
  ["ids", "delivery", "true"],
] as const;

/** `a,b` is one tenant. Where it was surely meant as two, an empty list would mislead. */
async function refuseJoinedTenants(tx: Transaction, ids: string[], path: string[]): Promise<void> {
  for (const id of ids.filter((each) => each.includes(","))) {
    const parts = id.split(/, ?/);
    const known = await tx.tenant.findMany({ where: { id: { in: [id, ...parts] } }, select: { id: true } });
    const isKnown = (wanted: string): boolean => known.some((tenant) => tenant.id === wanted);
    if (!isKnown(id) && parts.every(isKnown)) throw invalidField([...path, "tenant_id"], "tenants_with_commas");
  }
}

/**
 * Checks the filters against the caller, and narrows them to its tenant. To a caller tied to one, what is another's is not
 * found, just like what is unknown. `path` is where the filters stand in the request.
 */
export async function visibleFilters<Filters extends DeliveryFilters>(
  context: Context,
  filters: Filters,
  tx: Transaction = context.services.db.prisma,
  path: string[] = [],
): Promise<Filters> {
  const { tenantId } = context;
  if (tenantId === null) {
    await refuseJoinedTenants(tx, filters.tenant_id ?? [], path);
    return filters;
  }
  for (const asked of filters.tenant_id ?? []) visibleTenant(context, asked);
  for (const [name, table, visible] of NAMED) {
    const ids = filters[name];
    if (!ids) continue;
    // As written, the tenant cannot be looked up by its own, far longer, index.
    const rows = await tx.$queryRaw<{ count: number }[]>(sql`
      select count(*)::int from chasqui.${raw(table)} where id = any(${ids}) and tenant_id || '' = ${tenantId} and ${raw(visible)}`);
    if (onlyRow(rows).count < new Set(ids).size) throw new Problem("not_found");
  }
  return { ...filters, tenant_id: [tenantId] };
}
