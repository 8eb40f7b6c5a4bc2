import { transact } from "@/lib/domain/transact";
import { allOf, sql } from "@/lib/platform/database/sql";
import type { Services } from "@/lib/platform/services";
import { hastenRetries } from "@/lib/queue/pending/hasten";
import { wakeEndpoint } from "@/lib/queue/dispatch/wake-endpoint";

const BATCH_SIZE = 1000;

interface Recovery {
  id: bigint;
  endpoint_id: string;
  tenant_id: string;
  by_change: boolean;
  cursor: string;
  created_at: Date;
}

/** Makes due one batch of what waited behind a circuit that has closed. False when there is nothing more to do. */
export function advanceRecovery(services: Services): Promise<boolean> {
  return transact(services, async (tx) => {
    const [recovery] = await tx.$queryRaw<Recovery[]>`
      delete from chasqui.recovery
      where id = (select id from chasqui.recovery order by id limit 1 for update skip locked)
      returning *`;
    if (!recovery) return false;
    const { endpoint_id, tenant_id, by_change, cursor, created_at } = recovery;
    if (cursor === "") await wakeEndpoint(tx, { id: endpoint_id, tenant_id });
    const waiting = allOf([
      sql`d.endpoint_id = ${endpoint_id} and d.id > ${cursor}`,
      // What has failed since the circuit closed keeps its schedule.
      sql`d.last_attempt_at <= ${created_at}`,
      // Or events that the receiver always refuses would open the circuit again at once, without end.
      !by_change && sql`(d.recovered_at > now() - interval '1 hour') is not true`,
    ]);
    const { lastId } = await hastenRetries(tx, waiting, BATCH_SIZE, { byRecovery: true });
    // At the back, so that a huge backlog takes turns with the others.
    if (lastId !== null)
      await tx.recovery.create({ data: { endpoint_id, tenant_id, by_change, cursor: lastId, created_at } });
    return true;
  });
}
