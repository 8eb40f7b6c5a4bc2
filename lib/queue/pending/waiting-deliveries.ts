import type { DeliveryFilters } from "@/lib/contracts/history/deliveries";
import { Prisma } from "@/lib/platform/database/generated/client";
import { allOf, raw, sql, type Sql } from "@/lib/platform/database/sql";
import { activeSince } from "@/lib/queue/fragments";

const OTHER_COLUMNS = raw(
  Object.keys(Prisma.DeliveryScalarFieldEnum)
    .filter((name) => name !== "id")
    .join(", "),
);

const QUEUES = {
  queued: raw("chasqui.ready"),
  held: raw(
    "(select endpoint_id, delivery_id from chasqui.ready union all select endpoint_id, delivery_id from chasqui.later)",
  ),
};

/** An array of the ids of a tenant's endpoints, without the deleted ones. */
export function endpointIdsOf(tenantId: string): Sql {
  return sql`array(select id from chasqui.endpoint where tenant_id = ${tenantId} and deleted_at is null)`;
}

/**
 * Stands in for the table of deliveries, with only those that may be `queued` or `held`. The history has no index for
 * either, so they are taken from the queue, newest first, and looked up only until a page is full.
 */
export function waitingDeliveries(status: "queued" | "held", { tenant_id, endpoint_id }: DeliveryFilters): Sql {
  const inScope = allOf([
    endpoint_id && sql`endpoint_id = ${endpoint_id}`,
    tenant_id && sql`endpoint_id = any(${endpointIdsOf(tenant_id)})`,
  ]);
  return sql`(
    select waiting.id, stored.* from (
      select delivery_id as id from ${QUEUES[status]} queue
      where endpoint_id = any(array(
        select endpoint_id from (select distinct endpoint_id from ${QUEUES[status]} queue where ${inScope} offset 0) busy
        where (${raw(activeSince("busy.endpoint_id", "statement_timestamp()"))} is null) = ${status === "held"}))
      order by 1 desc
    ) waiting
    cross join lateral (select ${OTHER_COLUMNS} from chasqui.delivery where id = waiting.id limit 1) stored)`;
}
