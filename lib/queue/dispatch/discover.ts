import type pg from "pg";
import { onlyRow } from "@/lib/platform/database/sql";
import { defineRoutine } from "@/lib/queue/routines/routine";
import { sqlText } from "@/lib/queue/routines/sql-text";

/** Endpoints that have due work at or after a position. */
export interface Wake {
  position: number;
  endpoint_ids: string[];
  tenant_ids: string[];
}

interface Discovery {
  snapshot: string;
  wakes: Wake[];
}

export const discoverRoutine = defineRoutine<"since", Discovery>({
  name: "discover",
  parameters: { since: "pg_snapshot" },
  returns: "table (snapshot text, wakes json)",
  body: sqlText`
    declare
      v_first_unseen bigint := pg_snapshot_xmax(p_since)::text::bigint;
      v_in_progress bigint[] := array(select pg_snapshot_xip(p_since)::text::bigint);
    begin
      -- Transactions commit out of order, so "new" is whatever the last snapshot could not see, not what lies past a mark.
      return query
      select pg_current_snapshot()::text, coalesce(json_agg(w), '[]')
      from (
        select position, endpoint_ids, tenant_ids from chasqui.wake where xid >= v_first_unseen
        union all
        select position, endpoint_ids, tenant_ids from chasqui.wake where xid = any(v_in_progress)
      ) w;
    end`,
});

/** The wakes committed since an earlier call's snapshot. With none, it only takes the first snapshot. */
export async function discover(pool: pg.Pool, since: string | null): Promise<Discovery> {
  return onlyRow(await discoverRoutine.call(pool, { since }));
}
