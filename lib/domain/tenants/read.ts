import type { Page, ReversibleQuery } from "@/lib/contracts/common/pages";
import { found } from "@/lib/contracts/common/problems";
import type { Tenant, TenantQuery } from "@/lib/contracts/access/tenants";
import { shownMetadata, type Reader } from "@/lib/domain/disclosure";
import { clock } from "@/lib/platform/clock";
import type { Prisma, Tenant as TenantRow } from "@/lib/platform/database/generated/client";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { notEndedBy } from "@/lib/domain/endpoints/stored";
import { byTime, paginateRows } from "@/lib/domain/pagination";
import { activityByEndpoint, combineActivity } from "@/lib/domain/statistics/activity";
import type { Transaction } from "@/lib/platform/database/connect";
import { containing } from "@/lib/domain/text-search";

export function presentTenant(reader: Reader, row: TenantRow): Tenant {
  return {
    id: row.id,
    name: row.name,
    metadata: shownMetadata(reader, row.metadata),
    created_at: row.created_at.toISOString(),
    updated_at: (row.changed_at ?? row.created_at).toISOString(),
  };
}

export const TENANT_ORDER = byTime("created_at", "id");

export function tenantsMatching(piece: string): Prisma.TenantWhereInput {
  return { OR: [{ name: containing(piece) }, { id: containing(piece) }] };
}

export async function getTenant(context: Context, id: string): Promise<Tenant> {
  visibleTenant(context, id);
  return presentTenant(context, found(await context.services.db.prisma.tenant.findUnique({ where: { id } })));
}

async function withActivity(tx: Transaction, tenants: Tenant[]): Promise<Tenant[]> {
  const now = clock.date();
  const current = { started_at: { lte: now }, ...notEndedBy(now) };
  const endpoints = await tx.endpoint.findMany({
    where: { tenant_id: { in: tenants.map(({ id }) => id) } },
    select: { id: true, tenant_id: true, deleted_at: true, windows: { where: current, select: { id: true } } },
  });
  const activityOf = await activityByEndpoint(tx, endpoints);
  return tenants.map((tenant) => {
    const own = endpoints.filter(({ tenant_id }) => tenant_id === tenant.id);
    return {
      ...tenant,
      endpoints: own.filter(({ deleted_at }) => deleted_at === null).length,
      activity: combineActivity(
        own.map(({ id, windows }) => ({ activity: activityOf(id), counts: windows.length > 0 })),
      ),
    };
  });
}

export async function listTenants(context: Context, query: TenantQuery & ReversibleQuery): Promise<Page<Tenant>> {
  const { prisma } = context.services.db;
  const matching = { id: visibleTenant(context), ...(query.q && tenantsMatching(query.q)) };
  const present = (row: TenantRow): Tenant => presentTenant(context, row);
  const page = await paginateRows(context, query, TENANT_ORDER, present, (page, following) =>
    prisma.tenant.findMany({ ...page, where: { ...matching, ...following } }),
  );
  return query.include_activity ? { ...page, data: await withActivity(prisma, page.data) } : page;
}
