import type { Page } from "@/lib/contracts/pages";
import { found } from "@/lib/contracts/problems";
import type { Tenant, TenantQuery } from "@/lib/contracts/tenants";
import type { Prisma, Tenant as TenantRow } from "@/lib/platform/database/generated/client";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { byCreation, createdBefore, paginate } from "@/lib/domain/pagination";
import { containing } from "@/lib/domain/text-search";

export function presentTenant(row: TenantRow): Tenant {
  return { id: row.id, name: row.name, created_at: row.created_at.toISOString() };
}

export function tenantsMatching(piece: string): Prisma.TenantWhereInput {
  return { OR: [{ name: containing(piece) }, { id: containing(piece) }] };
}

export async function getTenant(context: Context, id: string): Promise<Tenant> {
  visibleTenant(context, id);
  return presentTenant(found(await context.services.db.prisma.tenant.findUnique({ where: { id } })));
}

export function listTenants(context: Context, query: TenantQuery): Promise<Page<Tenant>> {
  return paginate(
    context,
    query,
    byCreation("id"),
    (after, take) =>
      context.services.db.prisma.tenant.findMany({
        where: { id: visibleTenant(context), ...(query.q && tenantsMatching(query.q)), ...createdBefore("id", after) },
        orderBy: [{ created_at: "desc" }, { id: "desc" }],
        take,
      }),
    presentTenant,
  );
}
