import type pg from "pg";
import type { AttemptError } from "@/lib/contracts/history/deliveries";
import type { Stamp } from "@/lib/protocol/request";
import { WEIGH_EVIDENCE } from "@/lib/queue/circuits/circuit";
import { defineColumns } from "@/lib/queue/routines/columns";
import { epochMs, IS_PENDING, lookUpByIndex } from "@/lib/queue/fragments";
import { RECORD_LOSSES } from "@/lib/queue/pending/losses";
import { defineRoutine } from "@/lib/queue/routines/routine";
import { NO_EVIDENCE, EVIDENCE_PARAMETERS, evidenceValues } from "@/lib/queue/circuits/evidence";

/** A delivery that keeps killing its workers must end too. */
const MAX_LOST_ATTEMPTS = 10;

/** What is left out is stored as null. */
export interface AttemptResult {
  delivery_id: string;
  number: number;
  status: "sent" | "acknowledged" | "failed";
  url: string;
  started_at: string;
  duration_ms?: number;
  request_headers?: string;
  response_status?: number;
  response_headers?: string;
  response_body?: string;
  error?: AttemptError;
  cause?: string;
  body_dropped?: boolean;
  enveloped?: boolean;
  /**
   * Why the policy does not count it. `lost`: on our side, with a worker or before it could leave. `early_probe`: it was
   * made ahead of the schedule. `deferred`: the receiver told it to wait.
   */
  uncounted?: "lost" | "early_probe" | "deferred";
  /** It counts towards opening the circuit. */
  down?: boolean;
  /** From now. Left out when the policy has no more attempts. */
  retry_in_ms?: number;
  frozen_stamp?: Stamp;
}

const RESULTS = defineColumns<AttemptResult>({
  delivery_id: "text",
  number: "int",
  status: "chasqui.attempt_status",
  url: "text",
  started_at: "timestamptz",
  duration_ms: "int",
  request_headers: "text",
  response_status: "int",
  response_headers: "text",
  response_body: "text",
  error: "chasqui.attempt_error",
  cause: "text",
  body_dropped: "boolean",
  enveloped: "boolean",
  uncounted: "text",
  down: "boolean",
  retry_in_ms: "float8",
  frozen_stamp: "json",
});

const RETRIES = `(
  r.retry_in_ms is not null and d.status ${IS_PENDING}
  and (r.status <> 'sent'
    or (select count(*) + 1 from chasqui.attempt a where a.delivery_id = d.id and a.status = 'sent') < ${MAX_LOST_ATTEMPTS}))`;

const RETRY_AT = "clock_timestamp() + r.retry_in_ms * interval '1 millisecond'";

/**
 * The time around this attempt that was not the schedule's: how long it was overdue, as when its endpoint was inactive,
 * and after an attempt that was lost or told to wait, all the time until the next. A probe keeps the schedule as it was.
 */
const WAITED = `
  greatest(case when r.uncounted in ('lost', 'deferred') then ${RETRY_AT} end, r.started_at, d.next_retry_at)
    - coalesce(d.next_retry_at, r.started_at)`;

export const settleRoutine = defineRoutine<string, never>({
  name: "settle",
  parameters: { ...RESULTS.parameters, ...EVIDENCE_PARAMETERS, lease_ids: "bigint[]" },
  returns: "void",
  body: `
    declare v_lost_ids text[]; v_down_endpoint_ids text[];
    begin
      with settled as (
        -- A delivery that was ended while in flight stays ended, unless the receiver took it.
        update chasqui.delivery d set
          status = case when r.status = 'acknowledged' then 'delivered' when ${RETRIES} then 'retrying'
            else 'failed' end::chasqui.delivery_status,
          reason = case when r.status = 'acknowledged' or ${RETRIES} then null else coalesce(d.reason, 'exhausted') end,
          next_retry_at = case when ${RETRIES} then ${RETRY_AT} end,
          attempts = r.number,
          lost_attempts = d.lost_attempts + (r.uncounted is not distinct from 'lost')::int,
          early_probes = d.early_probes + (r.uncounted is not distinct from 'early_probe')::int,
          deferrals = d.deferrals + (r.uncounted is not distinct from 'deferred')::int,
          waited_ms = d.waited_ms + case when r.retry_in_ms is null then 0 else ${epochMs(WAITED)} end,
          last_response_status = r.response_status,
          last_error = r.error,
          body_dropped = r.body_dropped is true,
          frozen_stamp = coalesce(r.frozen_stamp, d.frozen_stamp),
          first_attempt_at = coalesce(d.first_attempt_at, r.started_at),
          last_attempt_at = r.started_at
        from ${RESULTS.as("r")}
        -- The fence: a result counts only while its attempt is the delivery's next.
        where ${lookUpByIndex("d.id", "r.delivery_id")} and d.attempts = r.number - 1
        returning r.*, d.tenant_id, d.endpoint_id, d.event_id, d.next_retry_at, d.payload_erased, d.reason
      ),
      recorded as (
        insert into chasqui.attempt (
          delivery_id, number, tenant_id, status, url, started_at, duration_ms, request_headers, response_status,
          response_headers, response_body, error, cause, body_dropped, enveloped)
        select delivery_id, number, tenant_id, status, url, started_at, duration_ms, request_headers, response_status,
          case when not payload_erased then response_headers end, case when not payload_erased then response_body end,
          error, cause, body_dropped is true, enveloped is true
        from settled
      ),
      tallied as (
        insert into chasqui.tally (created_at, endpoint_ids, acknowledged, durations_ms)
        select now(), array_agg(endpoint_id), array_agg(status = 'acknowledged'), array_agg(duration_ms)
        from settled where uncounted is distinct from 'lost' having count(*) > 0
      ),
      scheduled as (
        insert into chasqui.later (due_at, delivery_id, tenant_id, endpoint_id, payload_bytes, lost)
        select next_retry_at, delivery_id, tenant_id, endpoint_id,
          coalesce((select payload_bytes from chasqui.event where id = settled.event_id), 0), status = 'sent'
        from settled where next_retry_at is not null
      )
      select array_agg(delivery_id) filter (where reason = 'exhausted'), array_agg(endpoint_id) filter (where down)
      into v_lost_ids, v_down_endpoint_ids from settled;
      ${RECORD_LOSSES}

      delete from chasqui.lease where id = any(p_lease_ids);
      ${WEIGH_EVIDENCE}
    end`,
});

/** Records results, schedules their retries and ends the leases that they complete. Safe to repeat. */
export async function settle(
  pool: pg.Pool,
  results: AttemptResult[],
  completedLeaseIds: number[],
  evidence = NO_EVIDENCE,
): Promise<void> {
  // Everything that locks several deliveries does so in the order of their ids.
  const sorted = results.toSorted((a, b) => (a.delivery_id < b.delivery_id ? -1 : 1));
  await settleRoutine.call(pool, {
    ...RESULTS.valuesOf(sorted),
    ...evidenceValues(evidence),
    lease_ids: completedLeaseIds,
  });
}
