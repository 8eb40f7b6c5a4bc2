import type { Transaction } from "@/lib/platform/database/connect";
import { onlyRow, run, sql } from "@/lib/platform/database/sql";
import { FRONT, wakeEndpoints } from "@/lib/queue/fragments";
import { hastenRetries } from "@/lib/queue/pending/hasten";

// A circuit that closes leaves a resumption: its endpoint's scheduled retries are to be made due, a batch at a time.
// The table `recovery` and the column `recovered_at` hold them, under the names that the first release uses.

const BATCH_SIZE = 1000;
/** After an outage of ours every circuit closes at once, and most have little or nothing scheduled. */
const RESUMPTIONS_PER_BATCH = 200;

/** Makes due one batch, shared among the oldest resumptions. False when there is nothing more to do. */
export async function resumeBatch(tx: Transaction): Promise<boolean> {
  const { taken, ids } = onlyRow(
    await run<{ taken: number; ids: string[] }>(
      tx,
      `with taken as (
         delete from chasqui.recovery where id = any(array(
           select id from chasqui.recovery order by id limit ${RESUMPTIONS_PER_BATCH} for update skip locked))
         returning *
       ),
       woken as (${wakeEndpoints(`(select endpoint_id, tenant_id, ${FRONT} as position from taken where cursor = '') begun`)}),
       waiting as materialized (
         select r.id as resumption_id, d.id from taken r cross join lateral (
           select id from chasqui.delivery
           where endpoint_id = r.endpoint_id and unusual_status = 'retrying' and id > r.cursor
             -- What has failed since the resumption was left keeps its schedule.
             and last_attempt_at <= r.created_at
             -- Or events that the receiver always refuses would open the circuit again at once, without end.
             and (r.by_change or (recovered_at > now() - interval '1 hour') is not true)
           order by id limit ${BATCH_SIZE} / (select count(*) from taken)
         ) d
       ),
       -- At the back, so that a huge backlog takes turns with the others.
       continued as (
         insert into chasqui.recovery (endpoint_id, tenant_id, by_change, cursor, created_at)
         select endpoint_id, tenant_id, by_change, reached, created_at
         from taken join (select resumption_id as id, max(id) as reached from waiting group by 1) furthest using (id)
       )
       select (select count(*)::int from taken) as taken, array(select id from waiting) as ids`,
    ),
  );
  if (ids.length > 0) await hastenRetries(tx, sql`d.id = any(${ids})`, ids.length, { resuming: true });
  return taken > 0;
}
