import type { Delivery } from "@/lib/contracts/history/deliveries";
import type { Reader } from "@/lib/domain/disclosure";
import type { Transaction } from "@/lib/platform/database/connect";
import { sql } from "@/lib/platform/database/sql";
import { presentDelivery, selectDeliveries, type DeliveryRow } from "./select";

/** For each status. Further back, a search could wade through a whole flood of deliveries that were never sent. */
const SEARCHED = 1000;
/** The search stops once it has this many that were sent. */
const COMPARED = 20;

/** By endpoint, a recent delivery whose last request failed. One that ended with no request has no diagnosis to give. */
export async function recentFailureRows(tx: Transaction, endpointIds: string[]): Promise<Map<string, DeliveryRow>> {
  const rows = await selectDeliveries(
    tx,
    sql`d.id = any(array(
      select distinct on (endpoint) sent.id
      from unnest(${endpointIds}::text[]) as endpoint, unnest('{retrying,failed}'::chasqui.delivery_status[]) as wanted,
        lateral (
          select id, last_attempt_at from (
            select id, last_error, last_attempt_at from chasqui.delivery
            where endpoint_id = endpoint and unusual_status = wanted order by id desc limit ${SEARCHED}
          ) recent
          where last_error <> 'backlog_full' order by id desc limit ${COMPARED}
        ) sent
      order by endpoint, last_attempt_at desc))`,
    null,
  );
  return new Map(rows.map((row) => [row.endpoint_id, row]));
}

export async function recentFailures(
  tx: Transaction,
  reader: Reader,
  endpointIds: string[],
): Promise<Map<string, Delivery>> {
  const rows = await recentFailureRows(tx, endpointIds);
  return new Map(Array.from(rows, ([endpointId, row]) => [endpointId, presentDelivery(reader, row)]));
}
