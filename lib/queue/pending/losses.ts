import { OPERATOR_TENANT } from "@/lib/contracts/history/alerts";
import { lookUpByIndex } from "@/lib/queue/fragments";
import { sqlText } from "@/lib/queue/routines/sql-text";

/** How many of an endpoint's lost deliveries an alert names. */
export const NAMED_LOSSES = 10;

export const HAS_ALERT_SUBSCRIBER = sqlText`
  exists (select from chasqui.endpoint where tenant_id = '${OPERATOR_TENANT}' and deleted_at is null)`;

/** A statement that notes, for the alerts, the deliveries in an array of ids, which have just been given up on. */
export function insertLosses(ids: string): string {
  return sqlText`
    insert into chasqui.loss (endpoint_id, tenant_id, reason, count, delivery_ids)
    select d.endpoint_id, d.tenant_id, d.reason, count(*), (array_agg(d.id order by d.id))[:${NAMED_LOSSES}]
    from unnest(${ids}) as lost(id) join chasqui.delivery d on ${lookUpByIndex("d.id", "lost.id")}
    where d.tenant_id <> '${OPERATOR_TENANT}' and ${HAS_ALERT_SUBSCRIBER}
    group by 1, 2, 3`;
}
