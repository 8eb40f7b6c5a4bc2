import type { Replay } from "@/lib/platform/database/generated/client";
import { sql, type Sql } from "@/lib/platform/database/sql";
import { idBelow } from "@/lib/platform/ids";

/** The deliveries `d` that a replay made, and the `retried` waiting ones that it took in. */
export function coveredBy({ id, endpoint_id, created_at }: Replay, retried = 0): Sql {
  const made = sql`d.replay_id = ${id} and d.endpoint_id = ${endpoint_id} and d.id >= ${idBelow("dlv", created_at)}`;
  if (retried === 0) return made;
  // With an `or`, no index would find them.
  return sql`d.id in (
    select id from chasqui.delivery d where ${made}
    union all select unnest(retried_ids) from chasqui.bulk_replay where id = ${id})`;
}
