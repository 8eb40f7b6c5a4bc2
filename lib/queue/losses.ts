import { OPERATOR_TENANT } from "@/lib/contracts/alerts";
import { lookUpByIndex } from "./fragments";

export const HAS_ALERT_SUBSCRIBER = `
  exists (select from chasqui.endpoint where tenant_id = '${OPERATOR_TENANT}' and deleted_at is null)`;

/** The step of a routine that notes, for the alerts, the deliveries that it has given up on: `v_lost_ids`, or null. */
export const RECORD_LOSSES = `
  if v_lost_ids is not null then
    insert into chasqui.loss (endpoint_id, tenant_id, reason, count)
    select d.endpoint_id, d.tenant_id, d.reason, count(*)
    from unnest(v_lost_ids) as lost(id) join chasqui.delivery d on ${lookUpByIndex("d.id", "lost.id")}
    where d.tenant_id <> '${OPERATOR_TENANT}' and ${HAS_ALERT_SUBSCRIBER}
    group by 1, 2, 3;
  end if;`;
