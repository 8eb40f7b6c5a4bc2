import type { Endpoint } from "@/lib/contracts/endpoints";
import { found } from "@/lib/contracts/problems";
import type { Transaction } from "@/lib/platform/database/connect";
import { databaseNow } from "@/lib/platform/database/sql";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { endpointRelations, presentEndpoint } from "./stored";

export async function getEndpoint(
  context: Context,
  id: string,
  tx: Transaction = context.services.db.prisma,
): Promise<Endpoint> {
  const now = await databaseNow(tx);
  const row = await tx.endpoint.findFirst({
    where: { id, tenant_id: visibleTenant(context), deleted_at: null },
    include: endpointRelations(now),
  });
  return presentEndpoint(found(row), now);
}

/** For a filter. To a caller tied to one tenant, another's endpoint is not found; a deleted one keeps its history. */
export async function requireVisibleEndpoint({ services, tenantId }: Context, id: string | undefined): Promise<void> {
  if (tenantId === null || id === undefined) return;
  found(await services.db.prisma.endpoint.findFirst({ where: { id, tenant_id: tenantId }, select: { id: true } }));
}
