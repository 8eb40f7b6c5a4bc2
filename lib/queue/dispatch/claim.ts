import type pg from "pg";
import type { Policy } from "@/lib/contracts/policies/policy";
import { NOW, onlyRow } from "@/lib/platform/database/sql";
import { readTiming } from "@/lib/platform/timing";
import type { Stamp } from "@/lib/protocol/request";
import { isHeld } from "@/lib/queue/paused";
import { defineColumns } from "@/lib/queue/routines/columns";
import { epochMs, IS_PENDING, lookUpByIndex, revisionOf } from "@/lib/queue/fragments";
import { defineRoutine } from "@/lib/queue/routines/routine";
import { sqlText } from "@/lib/queue/routines/sql-text";
import { ANNOUNCE_CLAIM } from "./claim-fence";

/** Payloads up to this size are bounded by the slots alone. Larger ones also draw on the worker's byte budget. */
export const LIGHT_PAYLOAD_BYTES = 32 * 1024;
/** A worker that comes late may catch up on this much of an endpoint's rate at once. */
const BURST_SECONDS = 0.1;
/** Rests are at least long enough to fill a claim, and at most so long that a raised limit is soon noticed. */
const REST_MS = { shortest: 20, longest: 1000 };

export interface Ask {
  /** Its place in the claim, from 1. */
  turn: number;
  endpoint_id: string;
  cursor: number;
  count: number;
  in_flight: number;
  /** The endpoint's revision that the worker holds, if any. */
  revision: number | null;
  /** A heavy payload is taken only while those of this turn, up to it, total no more than this. */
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
  payload_bytes: number;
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
  rests: { turn: number; ms: number }[];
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

/** The first row carries the summary. If nothing was due, that is all that it carries. */
type Row = { summary: Summary } & (ClaimedRow | { verdict: null });

export const claimRoutine = defineRoutine<string, Row>({
  name: "claim",
  parameters: { ...ASKS.parameters, lease_ms: "float8" },
  returns: sqlText`
    table (summary json, turn int, queue_position float8, verdict text, delivery_id text, number int, lost_attempts int,
    early_probes int, deferrals int, is_probe boolean, early_by_ms float8, spent_ms float8, frozen_stamp json,
    event_id text, event_type text, occurred_at float8, payload_bytes int, payload text)`,
  body: sqlText`
    declare v_now timestamptz; v_epoch float8;
    begin
      -- Lets a pause wait for the claims that began too early to see it.
      ${ANNOUNCE_CLAIM};
      v_now := ${NOW}; v_epoch := date_part('epoch', clock_timestamp());

      -- One statement, so that the deliveries and the endpoint they are armed for come from one snapshot.
      return query
      -- For each endpoint asked about: how many requests it has room for (allowed), and its rate limit lets out (allowance).
      with asked as materialized (
        select a.*, e.url, e.generation, e.url is null as gone, e.revision is distinct from a.revision as revised,
          e.rate, p.paced_from, case when e.rate is not null then coalesce(p.allowance, 0) end as allowance, c.probe_position,
          case when e.url is null then a.count
            when ${isHeld("a.endpoint_id", "v_now", "e.tenant_id")} then 0
            else greatest(0, least(a.count, e.max_concurrency - a.in_flight)) end as allowed
        from ${ASKS.as("a")}
        left join lateral (
          select tenant_id, url, generation, ${revisionOf("endpoint")} as revision, max_concurrency, rate_limit_per_second as rate
          from chasqui.endpoint where id = a.endpoint_id and deleted_at is null limit 1
        ) e on true
        -- Each request moves sent_until on by one interval, and the next may leave once the clock has passed it. It is in
        -- epoch seconds, since an interval can be a microsecond. While another claim has the lock, there is no allowance.
        left join lateral (
          select paced_from, greatest(0, floor((v_epoch - paced_from) * e.rate) + 1)::int as allowance
          from (
            select greatest(
              -- A time further off was set under a lower limit, or by a clock that has since stepped back.
              case when sent_until <= v_epoch + 1 / e.rate + 1 then sent_until end,
              v_epoch - greatest(0, ${BURST_SECONDS} - 1 / e.rate)) as paced_from
            from chasqui.pace where e.rate is not null and endpoint_id = a.endpoint_id for no key update skip locked
          ) locked
        ) p on true
        -- Behind an open circuit or a wait, only the row at this position may be taken.
        left join lateral (
          select probe_position from chasqui.circuit
          where endpoint_id = a.endpoint_id and (opened_at is not null or wait_until is not null) and e.url is not null
          limit 1
        ) c on true
      ),
      -- Lock that many rows at the head of each queue, and see which fit the worker's budget for heavy payloads.
      due as materialized (
        select a.turn, a.endpoint_id, a.gone, a.generation, a.rate, a.paced_from, a.allowance, a.allowed, r.*,
          a.probe_position is not null as is_probe, row_number() over () as place,
          r.payload_bytes <= ${LIGHT_PAYLOAD_BYTES} or r.heavy_bytes <= a.byte_allowance as fits
        from asked a cross join lateral (
          select *, sum(payload_bytes) filter (where payload_bytes > ${LIGHT_PAYLOAD_BYTES})
            over (rows unbounded preceding) as heavy_bytes
          from (
            select ctid as row_id, position, delivery_id, payload_bytes from chasqui.ready
            where endpoint_id = a.endpoint_id and position >= coalesce(a.probe_position, a.cursor)
              and position <= coalesce(a.probe_position, ${Number.MAX_SAFE_INTEGER})
            order by position limit least(a.allowed, a.allowance) for update skip locked
          ) head
        ) r
      ),
      -- Those that fit leave the queue.
      taken as (delete from chasqui.ready where ctid = any(array(select row_id from due where fits))),
      -- Read each one's delivery and event, and decide whether it is to be sent.
      examined as materialized (
        select *, case when not fits then 'too_heavy' when event_id is null or ends_as is not null then 'dropped'
          else 'armed' end as verdict
        from (
          select due.*, d.*, e.*, case when due.gone then 'endpoint_deleted' when d.made_in < due.generation then 'url_changed'
            when e.payload is null or e.withdrawn_at is not null then 'cancelled' end::chasqui.delivery_reason as ends_as
          from due
          left join lateral (
            select event_id, event_type, generation as made_in, attempts + 1 as number, lost_attempts, early_probes,
              deferrals, waited_ms, next_retry_at, first_attempt_at, frozen_stamp
            from chasqui.delivery where due.fits and id = due.delivery_id and status ${IS_PENDING} limit 1
          ) d on true
          left join lateral (
            select occurred_at, payload, withdrawn_at from chasqui.event where id = d.event_id limit 1
          ) e on true
        ) joined
      ),
      -- A publish that raced a change leaves deliveries that the change could not see. They end here.
      ended as (
        update chasqui.delivery d set status = 'failed', reason = x.ends_as, next_retry_at = null
        from examined x where x.verdict = 'dropped' and x.event_id is not null
          and ${lookUpByIndex("d.id", "x.delivery_id")} and d.status ${IS_PENDING}
      ),
      -- Charge each rate limit for what is sent, and note whether it was the limit that stopped the endpoint.
      paced as materialized (
        select turn, endpoint_id, paced_from + count(*) filter (where verdict = 'armed') / rate as sent_until,
          allowance < allowed and count(*) = allowance as stopped
        from examined where rate is not null group by turn, endpoint_id, paced_from, rate, allowance, allowed
      ),
      charged as (
        update chasqui.pace p set sent_until = x.sent_until from paced x where ${lookUpByIndex("p.endpoint_id", "x.endpoint_id")}
      ),
      -- One lease records all the attempts as sent.
      leased as (
        insert into chasqui.lease (armed_at, expires_at, delivery_ids, numbers, targets, endpoint_ids, urls)
        select v_now, clock_timestamp() + p_lease_ms * interval '1 millisecond', array_agg(delivery_id), array_agg(number),
          array_agg(turn), array(select endpoint_id from asked), array(select url from asked)
        from examined where verdict = 'armed' having count(*) > 0
        returning id
      ),
      -- What the worker needs to send to the endpoints whose revision it lacks.
      configurations as (
        select c.* from asked a cross join lateral (
          select a.turn, ${revisionOf("e")} as revision, e.url, e.sealed_credentials, e.sealed_headers,
            e.idempotency_header, e.max_concurrency,
            (select definition::jsonb || jsonb_build_object('replay_after_expiry', replay_after_expiry)
              from chasqui.delivery_policy p where p.name = e.policy) as policy,
            (select json_agg(s order by s.created_at desc, s.id desc) from (
              select id, created_at, sealed_value, ${epochMs("signs_from - clock_timestamp()")} as signs_in_ms,
                ${epochMs("expires_at - clock_timestamp()")} as expires_in_ms
              from chasqui.endpoint_secret where endpoint_id = e.id) s) as secrets
          from chasqui.endpoint e where e.id = a.endpoint_id limit 1
        ) c
        where a.revised and not a.gone
      ),
      -- How long to leave each endpoint that has used its allowance, or had none.
      rests as (
        select turn, least(greatest((sent_until - v_epoch) * 1000, ${REST_MS.shortest}), ${REST_MS.longest}) as ms from (
          select turn, sent_until from paced where stopped
          union all select turn, paced_from from asked where allowance = 0 and allowed > 0
        ) stopped
      ),
      summarised as materialized (
        select json_build_object('leaseId', (select id from leased), 'armedAt', ${epochMs("v_now")},
          'configurations', (select coalesce(json_agg(c), '[]') from configurations c),
          'rests', (select coalesce(json_agg(p), '[]') from rests p)) as summary
      )
      -- A row for each delivery, so that its payload travels as it is stored. Only the first has the summary.
      select case when coalesce(place, 1) = 1 then summary end,
        turn, position::float8, verdict, delivery_id, number, lost_attempts, early_probes, deferrals, is_probe,
        case when next_retry_at > v_now then ${epochMs("next_retry_at - v_now")} end as early_by_ms,
        coalesce(${epochMs("least(next_retry_at, v_now) - first_attempt_at")} - waited_ms, 0) as spent_ms,
        frozen_stamp, event_id, event_type, ${epochMs("occurred_at")}, payload_bytes,
        case when verdict = 'armed' then payload end
      from summarised left join examined on true;
    end`,
});

/** Takes due deliveries and records them as sent. It commits before it returns, and so before any request leaves. */
export async function claim(pool: pg.Pool, asks: Ask[], leaseMs = readTiming().leaseMs): Promise<Claim> {
  const rows = await claimRoutine.call(pool, { ...ASKS.valuesOf(asks), lease_ms: leaseMs });
  return { ...onlyRow(rows).summary, rows: rows.filter((row) => row.verdict !== null) };
}
