import { roomOn } from "@/lib/queue/fragments";
import { ANY_IS_PAUSED, isPaused } from "@/lib/queue/paused";
import { sqlText } from "@/lib/queue/routines/sql-text";

/** An `excess_pending` that has not been counted yet. */
const UNCOUNTED = 2 ** 30;

/** An array of the ids of these tenants' paused endpoints. */
export function pausedEndpointsOf(tenantIds: string): string {
  return sqlText`
    case when ${ANY_IS_PAUSED} then array(
      select ep.id from chasqui.endpoint ep
      where ep.tenant_id = any(${tenantIds}) and ep.deleted_at is null
        and ${isPaused("ep.id", "ep.tenant_id")}
    ) else '{}' end`;
}

/**
 * A PL/pgSQL block that adds an endpoint's room under its cap to the jsonb variable `rooms`. `capped` is a record of its
 * `id`, `max_pending` and `excess_pending`, read under its lock.
 */
export function measureRoom(capped: string, pausedIds: string, rooms: string): string {
  const [id, cap, excess] = [`${capped}.id`, `${capped}.max_pending`, `${capped}.excess_pending`];
  return sqlText`
    -- A pause lifts the cap. Afterwards the cap is raised by what has built up, and comes down as that drains, or the
    -- events that follow a pause would be turned away because of it.
    declare v_left int; v_excess int := ${UNCOUNTED};
    begin
      if ${id} <> all(${pausedIds}) then
        v_left := ${roomOn(id, `(${cap} + ${excess})`)};
        v_excess := least(${excess}, ${cap} + ${excess} - v_left);
        ${rooms} := ${rooms} || jsonb_build_object(${id}, least(v_left, ${cap}));
      end if;
      if v_excess <> ${excess} then
        update chasqui.endpoint set excess_pending = v_excess where id = ${id};
      end if;
    end`;
}
