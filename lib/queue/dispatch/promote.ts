import type pg from "pg";
import { onlyRow } from "@/lib/platform/database/sql";
import { END_WAITS, LOCK_CIRCUITS } from "@/lib/queue/circuits/circuit";
import { epochMs, FRONT, makeReady, wakeEndpoints } from "@/lib/queue/fragments";
import { PROBE_VARIABLES, PROBE_WITH_NEW_EVENTS, RELEASE_PROBES } from "@/lib/queue/circuits/probes";
import { defineRoutine } from "@/lib/queue/routines/routine";

interface Promotion {
  /** Whether any endpoint got work. */
  woke: boolean;
  /** Whether a circuit has closed, and left retries to be made due. */
  recovering: boolean;
  /** Until the next retry is due or wait is over; null when there is none. */
  next_in_ms: number | null;
}

export const promoteRoutine = defineRoutine<never, Promotion>({
  name: "promote",
  parameters: {},
  returns: "table (woke boolean, recovering boolean, next_in_ms float8)",
  body: `
    declare ${PROBE_VARIABLES} v_next_at timestamptz;
    begin
      with due as (
        delete from chasqui.later where ctid = any(array(
          select ctid from chasqui.later where due_at <= now() order by due_at limit 1000 for update skip locked))
        returning *
      ),
      ${makeReady("(select * from due order by due_at) in_order", `case when lost then ${FRONT} else 0 end`)}
      select count(*) > 0 into woke from due;

      with opened as (
        update chasqui.activation_window set announced = true where ctid = any(array(
          select ctid from chasqui.activation_window where not announced and started_at <= now() for update skip locked))
        returning endpoint_id, tenant_id, ${FRONT} as position
      )
      ${wakeEndpoints("opened")};
      woke := woke or found;

      if least(
        (select min(wait_until) from chasqui.circuit), (select min(next_probe_at) from chasqui.circuit),
        (select min(next_look_at) from chasqui.circuit where opened_at is not null)) <= now()
      then
        ${LOCK_CIRCUITS};
        ${END_WAITS}
        ${PROBE_WITH_NEW_EVENTS}
        ${RELEASE_PROBES}
      end if;

      recovering := (select min(id) from chasqui.recovery) is not null;
      select least((select min(due_at) from chasqui.later), (select min(wait_until) from chasqui.circuit)) into v_next_at;
      next_in_ms := ${epochMs("v_next_at - clock_timestamp()")};
      return next;
    end`,
});

/** Makes ready what time has made due: retries, probes, and the deliveries of an endpoint whose window opens or wait ends. */
export async function promote(pool: pg.Pool): Promise<Promotion> {
  return onlyRow(await promoteRoutine.call(pool, {}));
}
