// While a circuit is open or waits, a claim takes only the row of `ready` at its `probe_position`. A position is never
// used twice, so naming one lets exactly one request out, however many workers ask.
import type { Transaction } from "@/lib/platform/database/connect";
import { run } from "@/lib/platform/database/sql";
import { wakeEndpoints } from "@/lib/queue/fragments";
import { sqlText } from "@/lib/queue/routines/sql-text";
import { endWaits, LOCK_CIRCUITS } from "./circuit";

/** Leaves time to send a new event within a minute, even if another probe has to leave first. */
export const LOOK_INTERVAL = "interval '45 seconds'";

/** The wait for the next probe of a circuit of this age. The ceilings leave time to send it within the minute or hour. */
export function probeDelay(age: string): string {
  return sqlText`
    case when ${age} >= interval '1 day' then interval '3595 seconds'
    else least(greatest((${age}) / 4, interval '5 seconds'), interval '55 seconds') end`;
}

/** Brings the next probe forward as far as the receiver allows, if the endpoint's circuit is open. */
export async function probeSoon(tx: Transaction, endpointId: string): Promise<void> {
  await tx.$executeRaw`
    update chasqui.circuit set next_probe_at = greatest(now(), wait_until)
    where endpoint_id = ${endpointId} and opened_at is not null`;
}

/** Lets a due delivery that someone asked for go out as a probe, past an open circuit or a wait. Says if there was one. */
export async function probeWith(tx: Transaction, delivery: { id: string; endpoint_id: string }): Promise<boolean> {
  const woken = await run(
    tx,
    `with named as (
       update chasqui.circuit set
         next_probe_at = case when opened_at is not null then greatest(next_probe_at, now() + ${probeDelay("interval '0'")}) end,
         probe_position = coalesce((
           select position from chasqui.ready where endpoint_id = $1 and delivery_id = $2 order by position desc limit 1
         ), probe_position)
       where endpoint_id = $1 and (opened_at is not null or wait_until is not null)
       returning endpoint_id, tenant_id, probe_position as position
     )
     ${wakeEndpoints("named")} returning 1`,
    delivery.endpoint_id,
    delivery.id,
  );
  return woken.length > 0;
}

/**
 * Lets the head of each queue out as a probe, where the circuit is open. Promotion would name only so many a second. A wait that
 * the receiver asked for comes first, unless it is overruled. Call it in a transaction of its own, since it holds up settles.
 */
export async function probeAtOnce(tx: Transaction, endpointIds: string[], overruledIds: string[]): Promise<void> {
  const holding = {
    endpoint_id: { in: endpointIds },
    OR: [{ opened_at: { not: null } }, { wait_until: { not: null } }],
  };
  if ((await tx.circuit.count({ where: holding })) === 0) return;
  await tx.$executeRawUnsafe(`do $$ begin ${LOCK_CIRCUITS}; end $$`);
  await endWaits(tx, overruledIds);
  await run(
    tx,
    `with named as (
       update chasqui.circuit c set next_probe_at = coalesce(wait_until, now() + ${probeDelay("interval '0'")}),
         probe_position = coalesce(
           (select min(position) from chasqui.ready where endpoint_id = c.endpoint_id and c.wait_until is null), probe_position)
       where endpoint_id = any($1::text[]) and opened_at is not null
       returning endpoint_id, tenant_id, probe_position as position
     )
     ${wakeEndpoints("named")}`,
    endpointIds,
  );
}
