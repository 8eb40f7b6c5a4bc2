import type pg from "pg";
import { defineRoutine } from "./routine";

export interface Backlog {
  endpoint_id: string;
  tenant_id: string;
  first_position: number;
}

export const sweepRoutine = defineRoutine<never, Backlog>({
  name: "sweep",
  parameters: {},
  returns: "table (endpoint_id text, tenant_id text, first_position float8)",
  body: `
    begin
      return query
      with recursive head as (
        (select endpoint_id, tenant_id, position from chasqui.ready order by endpoint_id, position limit 1)
        union all
        select next.* from head cross join lateral (
          select endpoint_id, tenant_id, position from chasqui.ready
          where endpoint_id > head.endpoint_id order by endpoint_id, position limit 1
        ) next
      )
      select endpoint_id, tenant_id, position::float8 from head;
    end`,
});

/** Every endpoint with due work, at one look-up each. It finds what no wake announces: a rolled-back claim's rows. */
export function sweep(pool: pg.Pool): Promise<Backlog[]> {
  return sweepRoutine.call(pool, {});
}
