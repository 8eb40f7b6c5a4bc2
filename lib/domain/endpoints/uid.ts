import { found, Problem } from "@/lib/contracts/common/problems";
import { visibleTenant, type Context } from "@/lib/domain/context";
import type { Transaction } from "@/lib/platform/database/connect";
import { takeTurn } from "@/lib/platform/database/sql";

/** Refuses a uid that another of the tenant's endpoints has, and keeps it free until the transaction ends. */
export async function reserveUid(tx: Transaction, tenant_id: string, uid: string): Promise<void> {
  await takeTurn(tx, "endpoint uid", tenant_id, uid);
  if ((await tx.endpoint.count({ where: { tenant_id, uid } })) > 0) throw new Problem("endpoint_exists", { uid });
}

/** The id of the tenant's endpoint that has this id or, failing that, this uid. */
export async function resolveEndpoint(context: Context, tenantId: string, idOrUid: string): Promise<string> {
  const rows = await context.services.db.prisma.endpoint.findMany({
    where: { tenant_id: visibleTenant(context, tenantId), deleted_at: null, OR: [{ id: idOrUid }, { uid: idOrUid }] },
    select: { id: true },
  });
  return found(rows.find(({ id }) => id === idOrUid) ?? rows[0]).id;
}
