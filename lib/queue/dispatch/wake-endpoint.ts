import type { Transaction } from "@/lib/platform/database/connect";
import { run } from "@/lib/platform/database/sql";
import { FRONT, wakeEndpoints } from "@/lib/queue/fragments";

/** Tells the workers to look at all of an endpoint's due work again. */
export async function wakeEndpoint(tx: Transaction, endpoint: { id: string; tenant_id: string }): Promise<void> {
  const source = `(select $1::text as endpoint_id, $2::text as tenant_id, ${FRONT} as position) one`;
  await run(tx, wakeEndpoints(source), endpoint.id, endpoint.tenant_id);
}
