import { OPERATOR_TENANT } from "@/lib/contracts/alerts";
import type { Transaction } from "@/lib/platform/database/connect";

/** The ids of the stored alerts that name a tenant. */
export async function alertsNaming(tx: Transaction, tenantId: string): Promise<string[]> {
  // Quotes inside a JSON string are escaped, so no name or URL can pass for this field.
  const field = `"tenant_id":${JSON.stringify(tenantId)}`;
  const rows = await tx.$queryRaw<{ id: string }[]>`
    select id from chasqui.event where tenant_id = ${OPERATOR_TENANT} and strpos(payload, ${field}) > 0`;
  return rows.map(({ id }) => id);
}
