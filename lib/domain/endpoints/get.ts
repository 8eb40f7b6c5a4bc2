import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { found } from "@/lib/contracts/common/problems";
import type { Transaction } from "@/lib/platform/database/connect";
import { databaseNow, onlyRow } from "@/lib/platform/database/sql";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { endpointRelations, presentEndpoints } from "./stored";
import { withActivity } from "./with-activity";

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
  return onlyRow(await presentEndpoints(tx, context, [found(row)], now));
}

export async function getEndpointWithActivity(context: Context, id: string): Promise<Endpoint> {
  const [endpoint] = await withActivity(context.services.db.prisma, [await getEndpoint(context, id)]);
  return found(endpoint);
}

/** The tenant of an endpoint that the caller can see. A deleted one counts, since it keeps its history. */
export async function requireEndpointTenant(context: Context, id: string): Promise<string> {
  const where = { id, tenant_id: visibleTenant(context) };
  return found(await context.services.db.prisma.endpoint.findFirst({ where, select: { tenant_id: true } })).tenant_id;
}

/** For a filter. To a caller tied to one tenant, another's endpoint is not found. */
export async function requireVisibleEndpoint(context: Context, id: string | undefined): Promise<void> {
  if (context.tenantId !== null && id !== undefined) await requireEndpointTenant(context, id);
}
