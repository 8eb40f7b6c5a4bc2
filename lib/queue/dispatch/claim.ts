import type pg from "pg";
import type { Policy } from "@/lib/contracts/policies/policy";
import { NOW } from "@/lib/platform/database/sql";
import type { Stamp } from "@/lib/protocol/request";
import { defineColumns } from "@/lib/queue/routines/columns";
import { activeSince, epochMs, IS_PENDING, lookUpByIndex } from "@/lib/queue/fragments";
import { LEASE_LIFE } from "./leases";
import { pauseMs, takePace } from "./pace";
import { defineRoutine } from "@/lib/queue/routines/routine";

/** Payloads up to this size are bounded by the slots alone. Larger ones also draw on the worker's byte budget. */
export const LIGHT_PAYLOAD_BYTES = 64 * 1024;

export interface Ask {
  /** Its place in the claim, from 1. */
  turn: number;
  endpoint_id: string;
  cursor: number;
  count: number;
  in_flight: number;
  /** The endpoint's revision that the worker holds, if any. */
  revision: number | null;
  /** A heavy payload is taken only while those of the whole claim, up to it, total no more than this. */
  byte_allowance: number;
}

export interface EndpointConfiguration {
  turn: number;
  revision: number;
  url: string;
  sealed_credentials: string | null;
  sealed_headers: string | null;
  idempotency_header: string | null;
  max_concurrency: number;
  policy: Policy;
  /** Newest first. Times are relative, so the worker's clock need not agree with the database's. */
  secrets: { id: string; sealed_value: string; signs_in_ms: number; expires_in_ms: number | null }[];
}

interface Examined {
  turn: number;
  queue_position: number;
}

export interface ArmedDelivery extends Examined {
  verdict: "armed";
  delivery_id: string;
  number: number;
  lost_attempts: number;
  early_probes: number;
  deferrals: number;
  /** It was let past an open circuit or a wait. */
  is_probe: boolean;
  /** For a probe made ahead of the delivery's schedule, by how much. */
  early_by_ms: number | null;
  /** How much of the policy's time to give up has gone by. Time spent overdue, for whatever reason, is not in it. */
  spent_ms: number;
  frozen_stamp: Stamp | null;
  event_id: string;
  event_type: string;
  occurred_at: number;
  payload_bytes: number;
  payload: string;
}

/** `too_heavy` stays in the queue; `dropped` had been, or now is, ended. */
export type ClaimedRow = ArmedDelivery | (Examined & { verdict: "too_heavy" | "dropped" });

interface Summary {
  /** Null when nothing was armed. */
  leaseId: number | null;
  armedAt: number;
  /** Of the endpoints whose revision the worker lacks. */
  configurations: EndpointConfiguration[];
  /** The endpoints that their rate limit stopped, and how long to leave each. */
  pauses: { turn: number; ms: number }[];
}

export interface Claim extends Summary {
  rows: ClaimedRow[];
}

const ASKS = defineColumns<Ask>({
  turn: "int",
  endpoint_id: "text",
  cursor: "bigint",
  count: "int",
  in_flight: "int",
  revision: "int",
  byte_allowance: "bigint",
});

const CONFIGURATIONS = `
  select coalesce(json_agg(c), '[]') from asked a cross join lateral (
    select a.turn, e.revision, e.url, e.sealed_credentials, e.sealed_headers, e.idempotency_header, e.max_concurrency,
      (select definition::jsonb || jsonb_build_object('replay_after_expiry', replay_after_expiry)
        from chasqui.delivery_policy p where p.name = e.policy) as policy,
      (select json_agg(s order by s.created_at desc, s.id desc) from (
        select id, created_at, sealed_value, ${epochMs("signs_from - clock_timestamp()")} as signs_in_ms,
          ${epochMs("expires_at - clock_timestamp()")} as expires_in_ms
        from chasqui.endpoint_secret where endpoint_id = e.id) s) as secrets
    from chasqui.endpoint e where e.id = a.endpoint_id limit 1
  ) c
  where a.revised and not a.gone`;

const PAUSES = `
  select coalesce(json_agg(json_build_object('turn', turn, 'ms', ${pauseMs("sent_until", "v_epoch")})), '[]') from (
    select turn, sent_until from paced where stopped
    union all select turn, paced_from from asked where allowance = 0 and allowed > 0
  ) stopped`;

// One statement, so that the deliveries and the endpoint they are armed for come from one snapshot.
export const claimRoutine = defineRoutine<string, ClaimedRow & { summary: Summary | null }>({
  name: "claim",
  parameters: ASKS.parameters,
  returns: `table (
    turn int, queue_position float8, verdict text, delivery_id text, number int, lost_attempts int, early_probes int,
    deferrals int, is_probe boolean, early_by_ms float8, spent_ms float8, frozen_stamp json, event_id text, event_type text, occurred_at float8,
    payload_bytes int, payload text, summary json)`,
  body: `
    declare v_now timestamptz := ${NOW}; v_epoch float8 := date_part('epoch', clock_timestamp());
    begin
      return query
      with asked as materialized (
        select a.*, e.url, e.generation, e.url is null as gone, e.revision is distinct from a.revision as revised,
          e.rate, p.paced_from, case when e.rate is not null then coalesce(p.allowance, 0) end as allowance, c.probe_position,
          case when e.url is null then a.count
            when ${activeSince("a.endpoint_id", "v_now")} is null then 0
            else greatest(0, least(a.count, e.max_concurrency - a.in_flight)) end as allowed
        from ${ASKS.as("a")}
        left join lateral (
          select url, generation, revision, max_concurrency, rate_limit_per_second as rate from chasqui.endpoint
          where id = a.endpoint_id and deleted_at is null limit 1
        ) e on true
        left join lateral ${takePace("a.endpoint_id", "e.rate", "v_epoch")} p on true
        left join lateral (
          select probe_position from chasqui.circuit
          where endpoint_id = a.endpoint_id and (opened_at is not null or wait_until is not null) and e.url is not null
          limit 1
        ) c on true
      ),
      due as materialized (
        select a.turn, a.endpoint_id, a.gone, a.generation, a.rate, a.paced_from, a.allowance, a.allowed, r.*,
          a.probe_position is not null as is_probe,
          r.payload_bytes <= ${LIGHT_PAYLOAD_BYTES} or a.byte_allowance >= sum(r.payload_bytes)
            filter (where r.payload_bytes > ${LIGHT_PAYLOAD_BYTES}) over (rows unbounded preceding) as fits
        from asked a cross join lateral (
          select ctid as row_id, position, delivery_id, payload_bytes from chasqui.ready
          where endpoint_id = a.endpoint_id and position >= coalesce(a.probe_position, a.cursor)
            and position <= coalesce(a.probe_position, ${Number.MAX_SAFE_INTEGER})
          order by position limit least(a.allowed, a.allowance) for update skip locked
        ) r
      ),
      taken as (delete from chasqui.ready where ctid = any(array(select row_id from due where fits))),
      examined as materialized (
        select *, case when not fits then 'too_heavy' when event_id is null or ends_as is not null then 'dropped'
          else 'armed' end as verdict
        from (
          -- A publish that raced a change leaves deliveries that the change could not see. They end here.
          select due.*, d.*, e.*, case when due.gone then 'endpoint_deleted' when d.made_in < due.generation then 'url_changed'
            when e.payload is null then 'cancelled' end::chasqui.delivery_reason as ends_as
          from due
          left join lateral (
            select event_id, event_type, generation as made_in, attempts + 1 as number, lost_attempts, early_probes,
              deferrals, waited_ms, next_retry_at, first_attempt_at, frozen_stamp
            from chasqui.delivery where due.fits and id = due.delivery_id and status ${IS_PENDING} limit 1
          ) d on true
          left join lateral (select occurred_at, payload from chasqui.event where id = d.event_id limit 1) e on true
        ) joined
      ),
      ended as (
        update chasqui.delivery d set status = 'failed', reason = x.ends_as, next_retry_at = null
        from examined x where x.verdict = 'dropped' and x.event_id is not null
          and ${lookUpByIndex("d.id", "x.delivery_id")} and d.status ${IS_PENDING}
      ),
      paced as materialized (
        select turn, endpoint_id, paced_from + count(*) filter (where verdict = 'armed') / rate as sent_until,
          allowance < allowed and count(*) = allowance as stopped
        from examined where rate is not null group by turn, endpoint_id, paced_from, rate, allowance, allowed
      ),
      charged as (
        update chasqui.pace p set sent_until = x.sent_until from paced x where ${lookUpByIndex("p.endpoint_id", "x.endpoint_id")}
      ),
      leased as (
        insert into chasqui.lease (armed_at, expires_at, delivery_ids, numbers, targets, endpoint_ids, urls)
        select v_now, clock_timestamp() + ${LEASE_LIFE}, array_agg(delivery_id), array_agg(number), array_agg(turn),
          array(select endpoint_id from asked), array(select url from asked)
        from examined where verdict = 'armed' having count(*) > 0
        returning id
      )
      select turn, position::float8, verdict, delivery_id, number, lost_attempts, early_probes, deferrals, is_probe,
        case when next_retry_at > v_now then ${epochMs("next_retry_at - v_now")} end,
        coalesce(${epochMs("least(next_retry_at, v_now) - first_attempt_at")} - waited_ms, 0),
        frozen_stamp, event_id, event_type, ${epochMs("occurred_at")}, payload_bytes,
        case when verdict = 'armed' then payload end, null::json
      from examined
      union all
      select null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null,
        json_build_object(
        'leaseId', (select id from leased), 'armedAt', ${epochMs("v_now")}, 'configurations', (${CONFIGURATIONS}),
        'pauses', (${PAUSES}));
    end`,
});

/** Takes due deliveries and records them as sent. It commits before it returns, and so before any request leaves. */
export async function claim(pool: pg.Pool, asks: Ask[]): Promise<Claim> {
  const rows = await claimRoutine.call(pool, ASKS.valuesOf(asks));
  const summary = rows.pop()?.summary;
  if (!summary) throw new Error("A claim came without its summary");
  return { ...summary, rows };
}
