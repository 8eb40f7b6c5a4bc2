-- As PostgreSQL gets it. Edit it in lib/queue, and then run: npx vitest run lib/queue -u
create function chasqui.claim_6acc0b64(
  p_turn text,
  p_endpoint_id text,
  p_cursor text,
  p_count text,
  p_in_flight text,
  p_revision text,
  p_byte_allowance text,
  p_lease_ms float8
) returns table (summary json, turn int, queue_position float8, verdict text, delivery_id text, number int, lost_attempts int,
  early_probes int, deferrals int, is_probe boolean, early_by_ms float8, spent_ms float8, frozen_stamp json,
  event_id text, event_type text, occurred_at float8, payload_bytes int, payload text)
language plpgsql set lock_timeout = '10s'
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $body$
#variable_conflict use_column
begin
  perform set_config('idle_in_transaction_session_timeout', '10s', true), set_config('tcp_user_timeout', '5s', true);
  declare v_now timestamptz; v_epoch float8;
  begin
    -- Lets a pause wait for the claims that began too early to see it.
    perform pg_advisory_xact_lock_shared(1667785075, 1);
    v_now := date_trunc('milliseconds', clock_timestamp()); v_epoch := date_part('epoch', clock_timestamp());

    -- One statement, so that the deliveries and the endpoint they are armed for come from one snapshot.
    return query
    -- For each endpoint asked about: how many requests it has room for (allowed), and its rate limit lets out (allowance).
    with asked as materialized (
      select a.*, e.url, e.generation, e.url is null as gone, e.revision is distinct from a.revision as revised,
        e.rate, p.paced_from, case when e.rate is not null then coalesce(p.allowance, 0) end as allowance, c.probe_position,
        case when e.url is null then a.count
          when ((select w.started_at from chasqui.activation_window w
               where w.endpoint_id = a.endpoint_id and w.started_at <= v_now and (w.ended_at is null or w.ended_at > v_now)
               order by w.started_at desc limit 1) is null
              or (((select min(created_at) from chasqui.pause where ended_at is null) is not null) and (
                  ((select true from chasqui.pause where tenant_id is null and ended_at is null limit 1) is not null)
                  or (select true from chasqui.pause where pause.tenant_id = e.tenant_id and coalesce(pause.endpoint_id = a.endpoint_id, true)
                    and pause.ended_at is null limit 1) is not null))) then 0
          else greatest(0, least(a.count, e.max_concurrency - a.in_flight)) end as allowed
      from unnest(
        string_to_array(p_turn, chr(31), '')::int[],
        string_to_array(p_endpoint_id, chr(31), '')::text[],
        string_to_array(p_cursor, chr(31), '')::bigint[],
        string_to_array(p_count, chr(31), '')::int[],
        string_to_array(p_in_flight, chr(31), '')::int[],
        string_to_array(p_revision, chr(31), '')::int[],
        string_to_array(p_byte_allowance, chr(31), '')::bigint[]
        ) as a(turn, endpoint_id, cursor, count, in_flight, revision, byte_allowance)
      left join lateral (
        select tenant_id, url, generation, (endpoint.revision + coalesce((select count from chasqui.policy_changes where id = 1), 0)) as revision, max_concurrency, rate_limit_per_second as rate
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
            v_epoch - greatest(0, 0.1 - 1 / e.rate)) as paced_from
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
        r.payload_bytes <= 32768 or r.heavy_bytes <= a.byte_allowance as fits
      from asked a cross join lateral (
        select *, sum(payload_bytes) filter (where payload_bytes > 32768)
          over (rows unbounded preceding) as heavy_bytes
        from (
          select ctid as row_id, position, delivery_id, payload_bytes from chasqui.ready
          where endpoint_id = a.endpoint_id and position >= coalesce(a.probe_position, a.cursor)
            and position <= coalesce(a.probe_position, 9007199254740991)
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
          from chasqui.delivery where due.fits and id = due.delivery_id and status in ('queued', 'retrying') limit 1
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
        and d.id = any(array[x.delivery_id]) and d.status in ('queued', 'retrying')
    ),
    -- Charge each rate limit for what is sent, and note whether it was the limit that stopped the endpoint.
    paced as materialized (
      select turn, endpoint_id, paced_from + count(*) filter (where verdict = 'armed') / rate as sent_until,
        allowance < allowed and count(*) = allowance as stopped
      from examined where rate is not null group by turn, endpoint_id, paced_from, rate, allowance, allowed
    ),
    charged as (
      update chasqui.pace p set sent_until = x.sent_until from paced x where p.endpoint_id = any(array[x.endpoint_id])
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
        select a.turn, (e.revision + coalesce((select count from chasqui.policy_changes where id = 1), 0)) as revision, e.url, e.sealed_credentials, e.sealed_headers,
          e.idempotency_header, e.max_concurrency,
          (select definition::jsonb || jsonb_build_object('replay_after_expiry', replay_after_expiry)
            from chasqui.delivery_policy p where p.name = e.policy) as policy,
          (select json_agg(s order by s.created_at desc, s.id desc) from (
            select id, created_at, sealed_value, (extract(epoch from signs_from - clock_timestamp()) * 1000)::float8 as signs_in_ms,
              (extract(epoch from expires_at - clock_timestamp()) * 1000)::float8 as expires_in_ms
            from chasqui.endpoint_secret where endpoint_id = e.id) s) as secrets
        from chasqui.endpoint e where e.id = a.endpoint_id limit 1
      ) c
      where a.revised and not a.gone
    ),
    -- How long to leave each endpoint that has used its allowance, or had none.
    rests as (
      select turn, least(greatest((sent_until - v_epoch) * 1000, 20), 1000) as ms from (
        select turn, sent_until from paced where stopped
        union all select turn, paced_from from asked where allowance = 0 and allowed > 0
      ) stopped
    ),
    summarised as materialized (
      select json_build_object('leaseId', (select id from leased), 'armedAt', (extract(epoch from v_now) * 1000)::float8,
        'configurations', (select coalesce(json_agg(c), '[]') from configurations c),
        'rests', (select coalesce(json_agg(p), '[]') from rests p)) as summary
    )
    -- A row for each delivery, so that its payload travels as it is stored. Only the first has the summary.
    select case when coalesce(place, 1) = 1 then summary end,
      turn, position::float8, verdict, delivery_id, number, lost_attempts, early_probes, deferrals, is_probe,
      case when next_retry_at > v_now then (extract(epoch from next_retry_at - v_now) * 1000)::float8 end as early_by_ms,
      coalesce((extract(epoch from least(next_retry_at, v_now) - first_attempt_at) * 1000)::float8 - waited_ms, 0) as spent_ms,
      frozen_stamp, event_id, event_type, (extract(epoch from occurred_at) * 1000)::float8, payload_bytes,
      case when verdict = 'armed' then payload end
    from summarised left join examined on true;
  end;
end $body$;
