// While a circuit is open or waits, a claim takes only the row of `ready` at its `probe_position`. A position is never
// used twice, so naming one lets exactly one request out, however many workers ask.
import type { Transaction } from "@/lib/platform/database/connect";
import { run } from "@/lib/platform/database/sql";
import { activeSince, BACKGROUND, IS_PENDING, lookUpByIndex, makeReady, wakeEndpoints } from "@/lib/queue/fragments";

const PROBES_PER_ROUND = 200;
const LOOKS_PER_ROUND = 1000;
/** Leaves time to send a new event within a minute, even if another probe has to leave first. */
export const LOOK_INTERVAL = "interval '45 seconds'";

/** The wait for the next probe of a circuit of this age. The ceilings leave time to send it within the minute or hour. */
export function probeDelay(age: string): string {
  return `case when ${age} >= interval '1 day' then interval '3595 seconds'
    else least(greatest((${age}) / 4, interval '5 seconds'), interval '55 seconds') end`;
}

/** Takes the endpoint's next scheduled retry, in turn, out of `later`. Its `next_retry_at` stays, to go back to. */
const TAKE_EARLY_PROBE = `
  with retrying as not materialized (
    select id, next_retry_at from chasqui.delivery where endpoint_id = v_circuit.endpoint_id and unusual_status = 'retrying'
  ),
  chosen as (
    (select * from retrying where id > v_circuit.last_early_probe_id order by id limit 1)
    union all (select * from retrying order by id limit 1)
    limit 1
  ),
  early as (
    delete from chasqui.later where ctid = (
      select scheduled.ctid from chosen cross join lateral (
        select ctid from chasqui.later where due_at = chosen.next_retry_at and delivery_id = chosen.id for update skip locked
      ) scheduled)
    returning *
  ),
  ${makeReady("early")}
  select (select position from readied), coalesce((select id from chosen), '') into v_position, v_circuit.last_early_probe_id;`;

const DUE = "select position from chasqui.ready where endpoint_id = v_circuit.endpoint_id";

/**
 * A probe that has not left yet keeps its turn. Otherwise they alternate between the two ends of the queue, since those
 * at its head may be the very events that the receiver chokes on.
 */
const NEXT_DUE_PROBE = `coalesce(
  (${DUE} and position = v_circuit.probe_position),
  (${DUE} and v_circuit.probes % 2 = 0 and position < ${BACKGROUND} order by position desc limit 1),
  (${DUE} order by position limit 1))`;

/**
 * The position of the newest delivery of the last hour that the endpoint of the circuit `c` has not been sent yet.
 * Failing that, of one whose attempts were all lost or told to wait.
 */
export const NEWEST_UNTRIED = `(
  select position from chasqui.ready where endpoint_id = c.endpoint_id and delivery_id = (
    select id from (select * from chasqui.delivery where endpoint_id = c.endpoint_id order by id desc limit 100) newest
    where status ${IS_PENDING} and attempts = lost_attempts + deferrals and created_at > now() - interval '1 hour'
    order by attempts, id desc limit 1)
  order by position desc limit 1)`;

/**
 * The step of a promotion that makes new events probes, beside those below, and sets `woke` if there was any. Those
 * below grow rare, and may be spent on events that the receiver will never take.
 */
export const PROBE_WITH_NEW_EVENTS = `
  with looked as materialized (
    select endpoint_id, tenant_id, taken, case when not taken and wait_until is null
      and ${activeSince("c.endpoint_id", "now()")} is not null then ${NEWEST_UNTRIED} end as position
    from (
      select *, (select true from chasqui.ready where endpoint_id = c.endpoint_id and position = c.probe_position)
        is not null as taken
      from chasqui.circuit c where opened_at is not null and next_look_at <= now()
      order by next_look_at limit ${LOOKS_PER_ROUND} for no key update skip locked
    ) c
  ),
  named as (
    update chasqui.circuit c set probe_position = coalesce(l.position, c.probe_position),
      next_look_at = now() + case when l.taken then interval '5 seconds' else ${LOOK_INTERVAL} end
    from looked l where ${lookUpByIndex("c.endpoint_id", "l.endpoint_id")}
  )
  ${wakeEndpoints("(select * from looked where position is not null) untried")};
  woke := woke or found;`;

export const PROBE_VARIABLES = "v_circuit chasqui.circuit; v_position bigint;";

/**
 * The step of a promotion that names each probe that is due, and sets `woke` if there was any. A probe that fails
 * leaves the queue until its retry, so the deliveries take turns.
 */
export const RELEASE_PROBES = `
  for v_circuit in
    select * from chasqui.circuit where next_probe_at <= now() order by next_probe_at limit ${PROBES_PER_ROUND}
    for no key update skip locked
  loop
    v_position := null;
    if ${activeSince("v_circuit.endpoint_id", "now()")} is not null then
      v_position := ${NEXT_DUE_PROBE};
      if v_position is not null then
        ${wakeEndpoints("(select v_circuit.endpoint_id as endpoint_id, v_circuit.tenant_id as tenant_id, v_position as position) named")};
      -- A receiver that answers 410 is not down. It has said no, and is asked again only as the schedule says.
      elsif not v_circuit.gone then
        ${TAKE_EARLY_PROBE}
      end if;
    end if;
    update chasqui.circuit
    set probes = probes + 1, probe_position = coalesce(v_position, 0), last_early_probe_id = v_circuit.last_early_probe_id,
      next_probe_at = now() + ${probeDelay("now() - opened_at")}
    where endpoint_id = v_circuit.endpoint_id;
    woke := woke or v_position is not null;
  end loop;`;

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
