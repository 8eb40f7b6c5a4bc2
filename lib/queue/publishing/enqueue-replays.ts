import type { Transaction } from "@/lib/platform/database/connect";
import { NOW, onlyRow, run } from "@/lib/platform/database/sql";
import { newId, timeInId } from "@/lib/platform/ids";
import { BACKGROUND, createdAt, makeReady, roomOn } from "@/lib/queue/fragments";

interface Replays {
  endpoint: { id: string; generation: number };
  replayId: string;
  /** At most 65,535. */
  eventIds: string[];
  /** Puts them behind the endpoint's other work, even what comes later. */
  inBackground: boolean;
}

/** Queues a new delivery of each event that still has its payload, and gives their ids. The caller locks the endpoint. */
export async function enqueueReplays(tx: Transaction, replays: Replays): Promise<string[]> {
  const { endpoint, replayId, eventIds, inBackground } = replays;
  const idStem = newId("dlv");
  const { ids } = onlyRow(
    await run<{ ids: string[] }>(
      tx,
      `with chosen as materialized (
         select $1::text || lpad(to_hex(wanted.ordinal), 4, '0') as delivery_id, $2::text as endpoint_id, e.*
         from unnest($3::text[]) with ordinality as wanted(id, ordinal) cross join lateral (
           -- The lock makes an erasure wait, and then see this delivery.
           select id as event_id, tenant_id, type, payload_bytes from chasqui.event
           where id = wanted.id and payload is not null for share
         ) e
       ),
       recorded as (
         insert into chasqui.delivery (
           id, tenant_id, event_id, event_type, endpoint_id, generation, trigger, replay_id, status, created_at)
         select delivery_id, tenant_id, event_id, type, endpoint_id, $4::int, 'replay', $5::text, 'queued',
           (select ${createdAt(NOW, "$6::float8")})
         from chosen
       ),
       ${makeReady("chosen", String(inBackground ? BACKGROUND : 0))}
       select array(select delivery_id from chosen) as ids`,
      idStem,
      endpoint.id,
      eventIds,
      endpoint.generation,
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

export function countInBackground(tx: Transaction, endpointId: string): Promise<number> {
  return tx.ready.count({ where: { endpoint_id: endpointId, position: { gte: BACKGROUND } } });
}
