import type { Pause } from "@/lib/contracts/endpoints/pauses";
import type { Transaction } from "@/lib/platform/database/connect";
import { allOf, raw, sql } from "@/lib/platform/database/sql";
import { FRONT, wakeEndpoints } from "@/lib/queue/fragments";
import { isPaused } from "@/lib/queue/paused";

/**
 * Tells the workers of the endpoints that a pause covered and that have due work, and has their open circuits probed. Call
 * it after the pause's end has committed, or it would miss a publish that a worker still saw as paused.
 */
export async function wakeResumed(
  tx: Transaction,
  { tenant_id, endpoint_id }: Pick<Pause, "tenant_id" | "endpoint_id">,
): Promise<void> {
  const isResumed = allOf([
    tenant_id && sql`resumed.tenant_id = ${tenant_id}`,
    endpoint_id && sql`resumed.endpoint_id = ${endpoint_id}`,
    raw(`not ${isPaused("resumed.endpoint_id", "resumed.tenant_id")}`),
  ]);
  // From the very front, which makes a worker start each of them slowly.
  await tx.$executeRaw`
    with waiting as (
      select *, ${raw(String(FRONT))} as position
      from (select id as endpoint_id, tenant_id from chasqui.endpoint where deleted_at is null) resumed
      where ${isResumed} and (select true from chasqui.ready where endpoint_id = resumed.endpoint_id limit 1)
    )
    ${raw(wakeEndpoints("waiting"))}`;
  await tx.$executeRaw`
    update chasqui.circuit set next_probe_at = greatest(now(), wait_until) where ctid = any(array(
      select ctid from chasqui.circuit resumed where opened_at is not null and ${isResumed} for no key update skip locked))`;
}
