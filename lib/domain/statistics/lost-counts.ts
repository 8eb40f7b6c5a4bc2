import type { DeliveryReason } from "@/lib/contracts/history/deliveries";
import type { Scope } from "@/lib/contracts/history/statistics";
import { isLost } from "@/lib/domain/deliveries/lost";
import { allOf, sql } from "@/lib/platform/database/sql";
import { sharedPerProcess, type Services } from "@/lib/platform/services";
import { sharedReadings } from "@/lib/platform/shared-readings";

export interface LostCount {
  endpoint_id: string;
  reason: DeliveryReason;
  count: number;
}

/** Counting takes as long as there are failures, and every open overview asks. A quick count is never kept, so it is exact. */
const KEEP = { slowerThanMs: 150, timesItsCost: 20, longestMs: 30_000 };

const sharedCountsOf = sharedPerProcess(() =>
  sharedReadings<LostCount[]>((costMs) =>
    costMs > KEEP.slowerThanMs ? Math.min(costMs * KEEP.timesItsCost, KEEP.longestMs) : 0,
  ),
);

/** The lost deliveries by endpoint and reason, most first. The caller has checked that the scope is one that it may see. */
export function countLost(services: Services, { tenant_id, endpoint_id }: Scope): Promise<LostCount[]> {
  const inScope = allOf([
    tenant_id && sql`d.tenant_id = ${tenant_id}`,
    endpoint_id && sql`d.endpoint_id = ${endpoint_id}`,
  ]);
  // An erased tenant's endpoints go at once, and its deliveries only by and by.
  const count = async (): Promise<LostCount[]> => services.db.prisma.$queryRaw`
    select endpoint_id, reason::text, count from (
      select d.endpoint_id, d.reason, count(*)::int from chasqui.delivery d where ${inScope} and ${isLost()} group by 1, 2
    ) lost
    where exists (select from chasqui.endpoint where id = lost.endpoint_id) order by count desc, reason`;
  return sharedCountsOf(services)(count, JSON.stringify([tenant_id, endpoint_id]));
}
