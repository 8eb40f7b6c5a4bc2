import type pg from "pg";
import { isPaused } from "@/lib/queue/paused";
import { defineRoutine } from "@/lib/queue/routines/routine";
import { sqlText } from "@/lib/queue/routines/sql-text";

export interface Backlog {
  endpoint_id: string;
  tenant_id: string;
  first_position: number;
}

export const sweepRoutine = defineRoutine<never, Backlog>({
  name: "sweep",
  parameters: {},
  returns: "table (endpoint_id text, tenant_id text, first_position float8)",
  body: sqlText`
    begin
      -- A claim commits only once its rows are sent, so a worker that freezes while reading them keeps them locked, with no
      -- lease to run out. Over TCP the server times it out, but a Unix socket has no such setting.
      if inet_client_addr() is null then
        perform pg_terminate_backend(pid, 1000) from pg_stat_activity
        where datname = current_database() and usename = session_user and wait_event = 'ClientWrite'
          and starts_with(query, 'select * from chasqui.claim_') and query_start < now() - interval '8 seconds';
      end if;

      -- Hop along the index from each endpoint's first row to the next endpoint's.
      return query
      with recursive head as (
        (select endpoint_id, tenant_id, position from chasqui.ready order by endpoint_id, position limit 1)
        union all
        select next.* from head cross join lateral (
          select endpoint_id, tenant_id, position from chasqui.ready
          where endpoint_id > head.endpoint_id order by endpoint_id, position limit 1
        ) next
      )
      select endpoint_id, tenant_id, position::float8 from head
      where not ${isPaused("head.endpoint_id", "head.tenant_id")};
    end`,
});

/**
 * Every endpoint with due work that is not paused, at one look-up each. It finds what no wake announces: a rolled-back
 * claim's rows, and those of a pause that was ended just before a crash.
 */
export function sweep(pool: pg.Pool): Promise<Backlog[]> {
  return sweepRoutine.call(pool, {});
}
