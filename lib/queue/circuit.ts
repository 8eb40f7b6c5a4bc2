import type { Transaction } from "@/lib/platform/database/connect";
import { run } from "@/lib/platform/database/sql";
import { probeDelay } from "./probes";

const FAILURES_TO_OPEN = 20;
/** So that an event or two that the receiver chokes on do not hold up the others. */
export const DELIVERIES_TO_OPEN = 3;

/** An endpoint's last requests in a batch of results, when all of them suggest that it is down. */
export interface Streak {
  endpoint_id: string;
  /** Of the endpoint as it was tried. After a change, those failures say nothing of it. */
  revision: number;
  failures: number;
  /** The first few different ones. */
  delivery_ids: string[];
  /** One was answered 410. */
  gone: boolean;
}

/** What a batch of results says of its endpoints. */
export interface Signs {
  /** Endpoints that gave a sign of life, which ends an earlier streak. */
  answered: string[];
  /** Those of them that gave a success, which also closes an open circuit. */
  acknowledged: string[];
  streaks: Streak[];
}

export const NO_SIGNS: Signs = { answered: [], acknowledged: [], streaks: [] };

/** Deletes circuits. For each that was open it leaves a recovery, which makes everything pending due. */
function deleteCircuits(condition: string, byChange: boolean): string {
  return `
    with closed as (delete from chasqui.circuit where ${condition} returning endpoint_id, tenant_id, opened_at)
    insert into chasqui.recovery (endpoint_id, tenant_id, by_change)
    select endpoint_id, tenant_id, ${byChange} from closed where opened_at is not null`;
}

export const SIGNS_PARAMETERS = { answered: "text[]", acknowledged: "text[]", streaks: "json" };

export function signsValues({ answered, acknowledged, streaks }: Signs): Record<keyof Signs, unknown> {
  return { answered, acknowledged, streaks: streaks.length > 0 ? JSON.stringify(streaks) : null };
}

const ENDED_BY_AN_ANSWER = `
  select endpoint_id from chasqui.circuit
  where endpoint_id = any(p_answered) and (opened_at is null or endpoint_id = any(p_acknowledged)) for update skip locked`;

/**
 * The step of a settle that follows the signs. Workers take it one at a time, so it passes over a row that is locked
 * rather than hold them all up. It counts no more failures than were stored, in `v_down_endpoint_ids`: a frozen
 * worker's late timeouts are its own fault.
 */
export const FOLLOW_SIGNS = `
  if p_streaks is not null or exists (select from chasqui.circuit where endpoint_id = any(p_answered)) then
    perform pg_advisory_xact_lock(hashtextextended('chasqui circuits', 0));
    ${deleteCircuits(`endpoint_id = any(array(${ENDED_BY_AN_ANSWER}))`, false)};

    with counted as (
      insert into chasqui.circuit as c (endpoint_id, tenant_id, failures, delivery_ids, gone)
      select s.endpoint_id, e.tenant_id, least(s.failures, stored), s.delivery_ids, s.gone
      from json_to_recordset(p_streaks) as s(endpoint_id text, revision int, failures int, delivery_ids text[], gone boolean)
      cross join cardinality(array_positions(v_down_endpoint_ids, s.endpoint_id)) as stored
      cross join lateral (
        select tenant_id from chasqui.endpoint where id = s.endpoint_id and revision = s.revision for key share skip locked
      ) e
      where stored > 0 and coalesce(
        (select true from chasqui.circuit where endpoint_id = s.endpoint_id and opened_at is null for update skip locked),
        (select false from chasqui.circuit where endpoint_id = s.endpoint_id), true)
      on conflict (endpoint_id) do update set
        failures = c.failures + excluded.failures, gone = c.gone or excluded.gone,
        delivery_ids = array(select distinct unnest(c.delivery_ids || excluded.delivery_ids) limit ${DELIVERIES_TO_OPEN})
      returning endpoint_id
    )
    select array_agg(endpoint_id) into v_down_endpoint_ids from counted;

    update chasqui.circuit set opened_at = now(), next_probe_at = now() + ${probeDelay("interval '0'")}
    where endpoint_id = any(v_down_endpoint_ids)
      and (gone or (failures >= ${FAILURES_TO_OPEN} and cardinality(delivery_ids) >= ${DELIVERIES_TO_OPEN}));
  end if;`;

/** For a change after which the endpoints' failures no longer count. */
export async function closeCircuits(tx: Transaction, endpointIds: string[]): Promise<void> {
  await run(tx, deleteCircuits("endpoint_id = any($1::text[])", true), endpointIds);
}
