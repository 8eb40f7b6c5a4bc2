import type { DeliveryFilters } from "@/lib/contracts/history/deliveries";
import { Prisma } from "@/lib/platform/database/generated/client";
import { allOf, isOneOf, raw, sql, type Sql } from "@/lib/platform/database/sql";
import { isHeld } from "@/lib/queue/paused";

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

/** An array of the ids of the tenants' endpoints, without the deleted ones. */
export function endpointIdsOf(...tenantIds: string[]): Sql {
  return sql`array(select id from chasqui.endpoint where ${isOneOf("tenant_id", tenantIds)} and deleted_at is null)`;
}

/**
 * Stands in for the table of deliveries, with only those that may be `queued` or `held`. The history has no index for
 * either, so they are taken from the queue, newest first, and looked up only until a page is full.
 */
export function waitingDeliveries(status: "queued" | "held", { tenant_id, endpoint_id }: DeliveryFilters): Sql {
  const inScope = allOf([
    endpoint_id && isOneOf("endpoint_id", endpoint_id),
    tenant_id && sql`endpoint_id = any(${endpointIdsOf(...tenant_id)})`,
  ]);
  return sql`(
    select waiting.id, stored.* from (
      select delivery_id as id from ${QUEUES[status]} queue
      where endpoint_id = any(array(
        select endpoint_id from (select distinct endpoint_id from ${QUEUES[status]} queue where ${inScope} offset 0) busy
        where ${raw(isHeld("busy.endpoint_id", "statement_timestamp()"))} = ${status === "held"}))
      order by 1 desc
    ) waiting
    cross join lateral (select ${OTHER_COLUMNS} from chasqui.delivery where id = waiting.id limit 1) stored)`;
}
