import { clock } from "@/lib/platform/clock";
import { idBelow } from "@/lib/platform/ids";
import { raw, sql, type Sql } from "@/lib/platform/database/sql";

/** A delivery may wait 30 days before it expires, and can then be replayed for 30 more. */
const LOST_FOR_MS = 60 * 86_400_000;

/**
 * The deliveries `later` of the same event to the same endpoint that followed the delivery `d`: its replays.
 * As written, the endpoint cannot be looked up by its own, far longer, index.
 */
export const LATER_DELIVERIES = raw(`chasqui.delivery later
  where later.event_id = d.event_id and later.endpoint_id || '' = d.endpoint_id
    and (later.created_at, later.id) > (d.created_at, d.id)`);

/** The delivery `later` got the event to the receiver. */
export const LATER_ARRIVED = raw("(later.status = 'delivered' and not later.body_dropped)");

/** The delivery `d` is a test, or a replay of one. */
export const IS_TEST = raw(`(d.trigger = 'test' or d.trigger = 'replay' and (
  select true from chasqui.delivery first where first.event_id = d.event_id and first.trigger = 'test' limit 1) is not null)`);

/**
 * The delivery `d` was given up on, and its event is still missing at the endpoint. Of several failures of one event only the
 * last counts, and it counts until a replay has arrived. What a person cancelled, deleted or erased is no loss.
 *
 * The two lists of endpoints are read once for a statement. The second spares most rows the search for a later delivery.
 */
export function isLost(): Sql {
  return sql`(d.unusual_status = 'failed' and d.id >= ${idBelow("dlv", new Date(clock.now() - LOST_FOR_MS))}
    and d.reason is distinct from 'cancelled' and not d.payload_erased and not ${IS_TEST}
    and d.endpoint_id not in (select id from chasqui.endpoint where deleted_at is not null)
    and (d.endpoint_id not in (select endpoint_id from chasqui.replay) or (
      select true from ${LATER_DELIVERIES}
        and (${LATER_ARRIVED} or later.status = 'failed' and later.reason is distinct from 'cancelled') limit 1) is null))`;
}
