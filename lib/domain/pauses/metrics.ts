import type { Gauge } from "prom-client";
import { scopeOf } from "@/lib/contracts/endpoints/pause-scope";
import type { PauseScope } from "@/lib/contracts/endpoints/pauses";
import type { Transaction } from "@/lib/platform/database/connect";
import { readingBy } from "@/lib/platform/metrics";
import type { Target } from "./stored";

type Group = Target & { count: number; seconds: number };

export async function pauseReadings(tx: Transaction): Promise<Gauge[]> {
  // One of a group's ids is enough to tell its scope.
  const groups = await tx.$queryRaw<Group[]>`
    select min(tenant_id) as tenant_id, min(endpoint_id) as endpoint_id, count(*)::int,
      greatest(0, date_part('epoch', now() - min(created_at) filter (where not by_customer))) as seconds
    from chasqui.pause p where ended_at is null group by num_nonnulls(p.tenant_id, p.endpoint_id)`;
  const byScope = (figure: "count" | "seconds"): Record<PauseScope, number> => {
    const figures = { installation: 0, tenant: 0, endpoint: 0 };
    for (const group of groups) figures[scopeOf(group)] = group[figure];
    return figures;
  };
  return [
    readingBy("scope", "chasqui_pauses", "Pauses in force, by what they cover.", byScope("count")),
    readingBy(
      "scope",
      "chasqui_oldest_pause_age_seconds",
      "The age of the oldest that an operator made.",
      byScope("seconds"),
    ),
  ];
}
