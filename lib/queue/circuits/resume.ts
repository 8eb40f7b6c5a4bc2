// A circuit that closes leaves a resumption: its endpoint's scheduled retries are to be made due, a batch at a time.
// The table `recovery` and the column `recovered_at` hold them, under the names that the first release uses.
import type { Transaction } from "@/lib/platform/database/connect";
import { allOf, sql } from "@/lib/platform/database/sql";
import { wakeEndpoint } from "@/lib/queue/dispatch/wake-endpoint";
import { hastenRetries } from "@/lib/queue/pending/hasten";

const BATCH_SIZE = 1000;

interface Resumption {
  endpoint_id: string;
  tenant_id: string;
  by_change: boolean;
  cursor: string;
  created_at: Date;
}

/** Makes due one batch of what waited behind a circuit that has closed. False when there is nothing more to do. */
export async function resumeBatch(tx: Transaction): Promise<boolean> {
  const [resumption] = await tx.$queryRaw<Resumption[]>`
    delete from chasqui.recovery
    where id = (select id from chasqui.recovery order by id limit 1 for update skip locked)
    returning *`;
  if (!resumption) return false;
  const { endpoint_id, tenant_id, by_change, cursor, created_at } = resumption;
  if (cursor === "") await wakeEndpoint(tx, { id: endpoint_id, tenant_id });
  const waiting = allOf([
    sql`d.endpoint_id = ${endpoint_id} and d.id > ${cursor}`,
    // What has failed since the circuit closed keeps its schedule.
    sql`d.last_attempt_at <= ${created_at}`,
    // Or events that the receiver always refuses would open the circuit again at once, without end.
    !by_change && sql`(d.recovered_at > now() - interval '1 hour') is not true`,
  ]);
  const { lastId } = await hastenRetries(tx, waiting, BATCH_SIZE, { resuming: true });
  // At the back, so that a huge backlog takes turns with the others.
  if (lastId !== null)
    await tx.$executeRaw`
      insert into chasqui.recovery (endpoint_id, tenant_id, by_change, cursor, created_at)
      values (${endpoint_id}, ${tenant_id}, ${by_change}, ${lastId}, ${created_at})`;
  return true;
}
