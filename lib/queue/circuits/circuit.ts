// An endpoint's row in `circuit` holds its deliveries back in two ways. The circuit opens when the receiver seems to be
// down, and then only probes go out. A wait begins when the receiver asks for one, and then nothing goes out unasked.
import type { Transaction } from "@/lib/platform/database/connect";
import { run } from "@/lib/platform/database/sql";
import { FRONT, wakeEndpoints } from "@/lib/queue/fragments";
import { LOOK_INTERVAL, NEWEST_UNTRIED, probeDelay } from "./probes";

const FAILURES_TO_OPEN = 20;
/** So that an event or two that the receiver chokes on do not hold up the others. */
export const DELIVERIES_TO_OPEN = 3;
/** For a receiver that names no time, the waits double from one second up to this. */
const LONGEST_BACK_OFF_SECONDS = 60;

/** Settles and promotions change circuits one at a time, so that neither finds a row locked by the other. */
export const LOCK_CIRCUITS = "perform pg_advisory_xact_lock(hashtextextended('chasqui circuits', 0))";

/** Deletes circuits. For each that held deliveries back it leaves a recovery, which makes everything pending due. */
function deleteCircuits(condition: string, byChange: boolean): string {
  return `
    with closed as (delete from chasqui.circuit where ${condition} returning *)
    insert into chasqui.recovery (endpoint_id, tenant_id, by_change)
    select endpoint_id, tenant_id, ${byChange} from closed where opened_at is not null or wait_until is not null`;
}

const ENDED_BY_AN_ANSWER = `
  select endpoint_id from chasqui.circuit
  where endpoint_id = any(p_answered) and (opened_at is null or endpoint_id = any(p_acknowledged))
    and (wait_until is null or endpoint_id = any(p_probed))
  for update skip locked`;

/** A success that was in flight leaves a wait as it is, but shows that the receiver works, so the counts start again. */
const RESTART_COUNTS = `
  update chasqui.circuit set failures = 0, delivery_ids = '{}', waits = 0, waiting_since = now() where ctid = any(array(
    select ctid from chasqui.circuit where endpoint_id = any(p_acknowledged) and opened_at is null for no key update skip locked));`;

/** The endpoint of the observation `s`, unless it has changed since, or it or its circuit is locked by a call that changes it. */
const UNCHANGED_ENDPOINT = `(
  select tenant_id from chasqui.endpoint
  where id = s.endpoint_id and revision = s.revision and coalesce(
    (select true from chasqui.circuit where endpoint_id = s.endpoint_id for update skip locked),
    (select false from chasqui.circuit where endpoint_id = s.endpoint_id), true)
  for key share skip locked)`;

/** It counts no more failures than were stored, in `v_down_endpoint_ids`: a frozen worker's late timeouts are its own fault. */
const COUNT_STREAKS = `
  with counted as (
    insert into chasqui.circuit as c (endpoint_id, tenant_id, failures, delivery_ids, gone)
    select s.endpoint_id, e.tenant_id, least(s.failures, stored), s.delivery_ids, s.gone
    from json_to_recordset(p_streaks) as s(endpoint_id text, revision int, failures int, delivery_ids text[], gone boolean)
    cross join cardinality(array_positions(v_down_endpoint_ids, s.endpoint_id)) as stored
    cross join lateral ${UNCHANGED_ENDPOINT} e
    where stored > 0
    on conflict (endpoint_id) do update set
      failures = c.failures + excluded.failures, gone = c.gone or excluded.gone,
      delivery_ids = array(select distinct unnest(c.delivery_ids || excluded.delivery_ids) limit ${DELIVERIES_TO_OPEN})
    where c.opened_at is null or excluded.gone > c.gone
    returning endpoint_id
  )
  select array_agg(endpoint_id) into v_down_endpoint_ids from counted;

  update chasqui.circuit set opened_at = now(), next_look_at = now() + ${LOOK_INTERVAL},
    next_probe_at = greatest(now() + ${probeDelay("interval '0'")}, wait_until)
  where endpoint_id = any(v_down_endpoint_ids) and opened_at is null
    and (gone or (failures >= ${FAILURES_TO_OPEN} and cardinality(delivery_ids) >= ${DELIVERIES_TO_OPEN}));`;

/** Requests that were in flight together are refused together, and make one wait, which only a named time lengthens. */
const BEGIN_WAITS = `
  insert into chasqui.circuit as c (endpoint_id, tenant_id, failures, delivery_ids, gone, waits, waiting_since, wait_until)
  select s.endpoint_id, e.tenant_id, 0, '{}', false, 1, now(), clock_timestamp() + make_interval(secs => case
    when s.seconds > 0 then s.seconds
    else least(2 ^ least(coalesce((select waits from chasqui.circuit where endpoint_id = s.endpoint_id), 0), 30),
      ${LONGEST_BACK_OFF_SECONDS}) end)
  from json_to_recordset(p_waits) as s(endpoint_id text, revision int, seconds float8)
  cross join lateral ${UNCHANGED_ENDPOINT} e
  where s.seconds > 0 or (select wait_until from chasqui.circuit where endpoint_id = s.endpoint_id) is null
  on conflict (endpoint_id) do update set
    waits = c.waits + (c.wait_until is null)::int, waiting_since = coalesce(c.waiting_since, now()),
    wait_until = greatest(c.wait_until, excluded.wait_until),
    next_probe_at = case when c.opened_at is not null then greatest(c.next_probe_at, excluded.wait_until) end;`;

/** The step of a settle that weighs the evidence. It passes over a row that is locked rather than hold up every worker. */
export const WEIGH_EVIDENCE = `
  if p_streaks is not null or p_waits is not null
    or exists (select from chasqui.circuit where endpoint_id = any(p_answered)) then
    ${LOCK_CIRCUITS};
    ${deleteCircuits(`endpoint_id = any(array(${ENDED_BY_AN_ANSWER}))`, false)};
    ${RESTART_COUNTS}
    ${BEGIN_WAITS}
    ${COUNT_STREAKS}
  end if;`;

/**
 * The step of a promotion that ends the waits whose time is up, and sets `woke` if there was any. After several with no
 * success between, a new event goes first, since it may be only those at the head of the queue that the receiver refuses.
 */
export const END_WAITS = `
  with ended as (
    update chasqui.circuit set wait_until = null where ctid = any(array(
      select ctid from chasqui.circuit where wait_until <= now() for no key update skip locked))
    returning endpoint_id, tenant_id, ${FRONT} as position, waits > 1 and opened_at is null as keeps_asking
  ),
  moved as (
    update chasqui.ready set position = position + ${FRONT} where ctid = any(array(
      select newest.ctid from ended c cross join lateral (
        select ctid from chasqui.ready
        where c.keeps_asking and endpoint_id = c.endpoint_id and position = ${NEWEST_UNTRIED} and position > 0
        for update skip locked
      ) newest))
  )
  ${wakeEndpoints("ended")};
  woke := woke or found;`;

/** For a change after which the endpoints' failures, and what their receivers asked for, no longer count. */
export async function closeCircuits(tx: Transaction, endpointIds: string[]): Promise<void> {
  await run(tx, deleteCircuits("endpoint_id = any($1::text[])", true), endpointIds);
}

/** For someone who overrules the receiver. */
export async function endWait(tx: Transaction, endpointId: string): Promise<void> {
  await tx.$executeRaw`
    update chasqui.circuit set wait_until = date_trunc('milliseconds', now())
    where endpoint_id = ${endpointId} and wait_until is not null`;
}
