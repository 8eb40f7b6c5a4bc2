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
function deleteCircuits(condition: string): string {
  return `
    with closed as (delete from chasqui.circuit where ${condition} returning endpoint_id, tenant_id, opened_at)
    insert into chasqui.recovery (endpoint_id, tenant_id) select endpoint_id, tenant_id from closed where opened_at is not null`;
}

export const SIGNS_PARAMETERS = { answered: "text[]", acknowledged: "text[]", streaks: "json" };

export function signsValues({ answered, acknowledged, streaks }: Signs): Record<keyof Signs, unknown> {
  return { answered, acknowledged, streaks: streaks.length > 0 ? JSON.stringify(streaks) : null };
}

/**
 * The step of a settle that follows the signs. Workers take it one at a time, and so cannot deadlock over it. It counts
 * no more failures than were stored, in `v_down_endpoint_ids`: a frozen worker's late timeouts are its own fault.
 */
export const FOLLOW_SIGNS = `
  if p_streaks is not null or exists (select from chasqui.circuit where endpoint_id = any(p_answered)) then
    perform pg_advisory_xact_lock(hashtextextended('chasqui circuits', 0));
    ${deleteCircuits("endpoint_id = any(p_answered) and (opened_at is null or endpoint_id = any(p_acknowledged))")};

    insert into chasqui.circuit as c (endpoint_id, tenant_id, failures, delivery_ids, gone)
    select s.endpoint_id, e.tenant_id, least(s.failures, stored), s.delivery_ids, s.gone
    from json_to_recordset(p_streaks) as s(endpoint_id text, revision int, failures int, delivery_ids text[], gone boolean)
    cross join lateral (select tenant_id from chasqui.endpoint where id = s.endpoint_id and revision = s.revision limit 1) e
    cross join cardinality(array_positions(v_down_endpoint_ids, s.endpoint_id)) as stored
    where stored > 0
    on conflict (endpoint_id) do update set
      failures = c.failures + excluded.failures, gone = c.gone or excluded.gone,
      delivery_ids = array(select distinct unnest(c.delivery_ids || excluded.delivery_ids) limit ${DELIVERIES_TO_OPEN})
    where c.opened_at is null;

    update chasqui.circuit set opened_at = now(), next_probe_at = now() + ${probeDelay("interval '0'")}
    where endpoint_id = any(array(select value ->> 'endpoint_id' from json_array_elements(p_streaks))) and opened_at is null
      and (gone or (failures >= ${FAILURES_TO_OPEN} and cardinality(delivery_ids) >= ${DELIVERIES_TO_OPEN}));
  end if;`;

/** For a change after which the endpoints' failures no longer count. */
export async function closeCircuits(tx: Transaction, endpointIds: string[]): Promise<void> {
  await run(tx, deleteCircuits("endpoint_id = any($1::text[])"), endpointIds);
}
