import type { Transaction } from "@/lib/platform/database/connect";
import { raw } from "@/lib/platform/database/sql";
import { activeSince } from "@/lib/queue/fragments";
import { HOUR } from "./periods";

interface CountedEndpoint {
  id: string;
  tenant_id: string;
  deleted: boolean;
  active: boolean;
}

/** The tenants' endpoints, with those deleted ones that the statistics of the last `seconds` may count. */
export function countedEndpoints(tx: Transaction, tenantIds: string[], seconds: number): Promise<CountedEndpoint[]> {
  // The hour is the length of a row, and is longer than a request can outlive its endpoint.
  return tx.$queryRaw`
    select id, tenant_id, false as deleted, ${raw(activeSince("ep.id", "statement_timestamp()"))} is not null as active
    from chasqui.endpoint ep where tenant_id = any(${tenantIds}) and deleted_at is null
    union all
    select id, tenant_id, true, false from chasqui.endpoint ep
    where tenant_id = any(${tenantIds}) and deleted_at > now() - make_interval(secs => ${seconds + HOUR})
      and exists (select from chasqui.statistic where endpoint_id = ep.id)`;
}
