import type { Delivery } from "@/lib/contracts/history/deliveries";
import { found } from "@/lib/contracts/common/problems";
import type { Transaction } from "@/lib/platform/database/connect";
import { allOf, sql } from "@/lib/platform/database/sql";
import type { Context } from "@/lib/domain/context";
import { presentDelivery, selectDeliveries } from "./select";

export async function getDelivery(
  context: Context,
  id: string,
  tx: Transaction = context.services.db.prisma,
): Promise<Delivery> {
  const { tenantId } = context;
  const [row] = await selectDeliveries(tx, allOf([sql`d.id = ${id}`, tenantId && sql`d.tenant_id = ${tenantId}`]), 1);
  return presentDelivery(context, found(row));
}
