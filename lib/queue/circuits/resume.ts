// A circuit that closes leaves a resumption: its endpoint's scheduled retries are to be made due, a batch at a time.
// So does a bulk replay that takes in waiting retries.
// The table `recovery` and the column `recovered_at` hold them, under the names that the first release uses.
import type { Replay } from "@/lib/platform/database/generated/client";
import type { Transaction } from "@/lib/platform/database/connect";
import { allOf, sql } from "@/lib/platform/database/sql";
import { wakeEndpoint } from "@/lib/queue/dispatch/wake-endpoint";
import { hastenRetries } from "@/lib/queue/pending/hasten";
import { probeSoon } from "./probes";

const BATCH_SIZE = 1000;

interface Resumption {
  endpoint_id: string;
  tenant_id: string;
  by_change: boolean;
  replay_id: string | null;
  cursor: string;
  created_at: Date;
}

/** Has a worker make the retries in a bulk replay's `retried_ids` due. */
export async function resumeFor(tx: Transaction, { id, endpoint_id, tenant_id, created_at }: Replay): Promise<void> {
  await tx.resumption.create({ data: { endpoint_id, tenant_id, by_change: true, replay_id: id, created_at } });
}

/** Makes due one batch of the oldest resumption. False when there is nothing more to do. */
export async function resumeBatch(tx: Transaction): Promise<boolean> {
  const [resumption] = await tx.$queryRaw<Resumption[]>`
    delete from chasqui.recovery
    where id = (select id from chasqui.recovery order by id limit 1 for update skip locked)
    returning *`;
  if (!resumption) return false;
  const { endpoint_id, tenant_id, by_change, replay_id, cursor, created_at } = resumption;
  if (cursor === "") await wakeEndpoint(tx, { id: endpoint_id, tenant_id });
  const waiting = allOf([
    sql`d.endpoint_id = ${endpoint_id} and d.id > ${cursor}`,
    // What has failed since the resumption was left keeps its schedule.
    sql`d.last_attempt_at <= ${created_at}`,
    // Or events that the receiver always refuses would open the circuit again at once, without end.
    !by_change && sql`(d.recovered_at > now() - interval '1 hour') is not true`,
    // With `is true` the ids are hashed. As a join, every one of them could be looked up for each batch.
    replay_id && sql`(d.id in (select unnest(retried_ids) from chasqui.bulk_replay where id = ${replay_id})) is true`,
  ]);
  const { lastId } = await hastenRetries(tx, waiting, BATCH_SIZE, { resuming: replay_id === null });
  // A bulk replay's circuit may still be open, and only now is there something due to probe it with.
  if (replay_id && cursor === "") await probeSoon(tx, endpoint_id);
  // At the back, so that a huge backlog takes turns with the others.
  if (lastId !== null)
    await tx.$executeRaw`
      insert into chasqui.recovery (endpoint_id, tenant_id, by_change, replay_id, cursor, created_at)
      values (${endpoint_id}, ${tenant_id}, ${by_change}, ${replay_id}, ${lastId}, ${created_at})`;
  return true;
}
