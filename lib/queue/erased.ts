/**
 * By tenant, the last event of an erasure that is under way. It is read once for a statement, and is nearly always null. The
 * idle condition lets an index serve it: where sequential scans are off, one would be costed so high as to be compiled.
 */
const LAST_ERASED = "(select jsonb_object_agg(tenant_id, last_event_id) from chasqui.erasure where tenant_id >= '')";

/**
 * The condition that an event, or a delivery of it, is not waiting to be deleted with its tenant. Whatever reads the history
 * without going through an endpoint needs it. The arguments are SQL expressions.
 *
 * The planner takes `<>` to pass nearly every row, so this changes no plan, as a join or a plain comparison could.
 */
export function notErased(tenantId: string, eventId: string): string {
  return `(case when ${eventId} <= (${LAST_ERASED} ->> ${tenantId}) then 1 else 0 end <> 1)`;
}
