import type { Transaction } from "@/lib/platform/database/connect";
import { NOW, onlyRow, run } from "@/lib/platform/database/sql";
import { newId, timeInId } from "@/lib/platform/ids";
import { activeSince, BACKGROUND, createdAt, makeReady, roomOn } from "@/lib/queue/fragments";

export interface WantedReplay {
  endpoint_id: string;
  event_id: string;
}

interface Replays {
  replayId: string;
  /** At most 65,535. */
  wanted: WantedReplay[];
  /** Puts them behind the endpoint's other work, even what comes later. */
  inBackground: boolean;
}

/** Queues a new delivery of each event that is neither erased nor withdrawn, and gives their ids. The caller locks the endpoints. */
export async function enqueueReplays(tx: Transaction, replays: Replays): Promise<string[]> {
  const { replayId, wanted, inBackground } = replays;
  const idStem = newId("dlv");
  const { ids } = onlyRow(
    await run<{ ids: string[] }>(
      tx,
      `with chosen as materialized (
         select $1::text || lpad(to_hex(wanted.ordinal), 4, '0') as delivery_id, wanted.endpoint_id, e.*,
           (select generation from chasqui.endpoint where id = wanted.endpoint_id) as generation
         from unnest($2::text[], $3::text[]) with ordinality as wanted(endpoint_id, id, ordinal) cross join lateral (
           -- The lock makes an erasure or a withdrawal wait, and then see this delivery.
           select id as event_id, tenant_id, type, payload_bytes from chasqui.event
           where id = wanted.id and payload is not null and withdrawn_at is null for share
         ) e
       ),
       recorded as (
         insert into chasqui.delivery (
           id, tenant_id, event_id, event_type, endpoint_id, generation, trigger, replay_id, status, created_at)
         select delivery_id, tenant_id, event_id, type, endpoint_id, generation, 'replay', $4::text, 'queued',
           (select ${createdAt(NOW, "$5::float8")})
         from chosen
       ),
       ${makeReady("chosen", String(inBackground ? BACKGROUND : 0))}
       select array(select delivery_id from chosen) as ids`,
      idStem,
      wanted.map(({ endpoint_id }) => endpoint_id),
      wanted.map(({ event_id }) => event_id),
      replayId,
      timeInId(idStem),
    ),
  );
  return ids;
}

/** How many more deliveries the endpoint can take before `limit` are pending. The caller locks the endpoint. */
export async function roomBelow(tx: Transaction, endpointId: string, limit: number): Promise<number> {
  const query = `select ${roomOn("$1::text", "$2::int")}::int as room`;
  return onlyRow(await run<{ room: number }>(tx, query, endpointId, limit)).room;
}

export interface BackgroundRoom {
  id: string;
  deleted: boolean;
  active: boolean;
  /** How much is queued in the background, as far as it was counted. */
  queued: number;
  /** What fits under half of its `max_pending`, if it has one. The other half is left to fresh events. */
  room: number | null;
}

export function measureBackground(tx: Transaction, endpointIds: string[], upTo: number): Promise<BackgroundRoom[]> {
  return run<BackgroundRoom>(
    tx,
    `select ep.id, ep.deleted_at is not null as deleted, ${activeSince("ep.id", "statement_timestamp()")} is not null as active,
       (select count(*)::int from (
         select from chasqui.ready where endpoint_id = ep.id and position >= ${BACKGROUND} limit $2::int) queued) as queued,
       case when p.max_pending is not null then ${roomOn("ep.id", "((p.max_pending + 1) / 2)")}::int end as room
     from chasqui.endpoint ep left join chasqui.delivery_policy p on p.name = ep.policy
     where ep.id = any($1::text[])`,
    endpointIds,
    upTo,
  );
}
