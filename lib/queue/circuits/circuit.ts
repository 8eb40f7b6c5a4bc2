// An endpoint's row in `circuit` holds its deliveries back in two ways. The circuit opens when the receiver seems to be
// down, and then only probes go out. A wait begins when the receiver asks for one, and then nothing goes out unasked.
import type { Transaction } from "@/lib/platform/database/connect";
import { run, sql } from "@/lib/platform/database/sql";
import { sqlText } from "@/lib/queue/routines/sql-text";

/** So that an event or two that the receiver chokes on do not hold up the others. */
export const DELIVERIES_TO_OPEN = 3;

/** For a FROM clause: the `endpoint_id` and `opened_at` of each open circuit. */
export const OPEN_CIRCUITS = sql`(select endpoint_id, opened_at from chasqui.circuit where opened_at is not null)`;

/** For the `include` of an endpoint: what the API shows of its circuit. */
export const WITH_CIRCUIT = {
  circuit: { select: { opened_at: true, gone: true, next_probe_at: true, wait_until: true } },
} as const;

/** Settles and promotions change circuits one at a time, so that neither finds a row locked by the other. */
export const LOCK_CIRCUITS = "perform pg_advisory_xact_lock(hashtextextended('chasqui circuits', 0))";

/** Deletes circuits. For each that held deliveries back it leaves a resumption, which makes everything pending due. */
export function deleteCircuits(condition: string, { byChange = false } = {}): string {
  return sqlText`
    with closed as (delete from chasqui.circuit where ${condition} returning *)
    insert into chasqui.recovery (endpoint_id, tenant_id, by_change)
    select endpoint_id, tenant_id, ${String(byChange)} from closed where opened_at is not null or wait_until is not null`;
}

/** For a change after which the endpoints' failures, and what their receivers asked for, no longer count. */
export async function closeCircuits(tx: Transaction, endpointIds: string[]): Promise<void> {
  await run(tx, deleteCircuits("endpoint_id = any($1::text[])", { byChange: true }), endpointIds);
}

export async function closeCircuitsUnder(tx: Transaction, policy: string): Promise<void> {
  const underPolicy = "endpoint_id in (select id from chasqui.endpoint where policy = $1)";
  await run(tx, deleteCircuits(underPolicy, { byChange: true }), policy);
}

/** For an endpoint that is deleted, and so has nothing to resume. */
export async function forgetCircuit(tx: Transaction, endpoint_id: string): Promise<void> {
  await tx.circuit.deleteMany({ where: { endpoint_id } });
}

export function countOpenCircuits(tx: Transaction): Promise<number> {
  return tx.circuit.count({ where: { opened_at: { not: null } } });
}

/** For someone who overrules the receiver. */
export async function endWaits(tx: Transaction, endpointIds: string[]): Promise<void> {
  await tx.$executeRaw`
    update chasqui.circuit set wait_until = date_trunc('milliseconds', now())
    where endpoint_id = any(${endpointIds}) and wait_until is not null`;
}
