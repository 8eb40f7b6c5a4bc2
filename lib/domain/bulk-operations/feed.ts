import { bulkActionSchema, type BulkAction } from "@/lib/contracts/history/bulk-operations";
import { addLeftOut, STOPPING, type BulkOperationRow, type SomeLeftOut } from "./stored";
import { transact, transactBatch } from "@/lib/domain/transact";
import type { Transaction } from "@/lib/platform/database/connect";
import { NOW, raw } from "@/lib/platform/database/sql";
import type { Services } from "@/lib/platform/services";
import { probeAtOnce } from "@/lib/queue/circuits/probes";
import { ringWorkers } from "@/lib/queue/dispatch/doorbell";
import { ACTIONS, type Item } from "./actions";
import { closeBatches, sumCounts } from "./batches";
import { listReleasedRange } from "./by-range";
import { chooseTurns, type Place, type Turn } from "./turns";

export interface Step {
  /** Whether it got anywhere. */
  moved: boolean;
  /** Where the next step begins. Empty once every endpoint has had its turn. */
  after: string;
}

/** Moves the batches past the turns, and gives the ids that it moved them past. */
function takeItems(tx: Transaction, id: string, turns: Turn[]): Promise<Item[]> {
  // A replay's deliveries carry its id, so its batches need not keep theirs.
  return tx.$queryRaw<Item[]>`
    with turn as materialized (
      select turn.*, b.* from json_to_recordset(${JSON.stringify(turns)}::json)
        as turn(endpoint_id text, action chasqui.bulk_action, number int, count int, verdict text)
      cross join lateral (
        select ctid as place, ids[taken + 1 : taken + turn.count] as ids, taken + turn.count < size as stays_open
        from chasqui.bulk_batch
        where (operation_id, endpoint_id, action, number) = (${id}, turn.endpoint_id, turn.action, turn.number) limit 1
      ) b
    ),
    moved as (
      update chasqui.bulk_batch b set taken = taken + turn.count, open = stays_open,
        ids = case when b.action = 'replay' and not stays_open then '{}' else b.ids end
      from turn where b.ctid = any(array[turn.place])
    )
    select endpoint_id, unnest(ids) as id from turn where verdict is null`;
}

async function takeTurns(tx: Transaction, job: BulkOperationRow, action: BulkAction, chosen: Turn[]): Promise<void> {
  const turns = chosen.filter((turn) => turn.action === action);
  if (turns.length === 0) return;
  const items = await takeItems(tx, job.id, turns);
  const refused = turns.map(({ verdict, count }) => (verdict ? { [verdict]: count } : {}));
  const passedOver = await ACTIONS[action](tx, job, items);
  // The retries that a range takes in are no part of its counts.
  if (action !== job.action) return;
  await tx.bulkOperation.update({
    where: { id: job.id },
    data: {
      processed: { increment: sumCounts(turns) },
      affected: { increment: items.length - Object.values(passedOver).reduce((sum, count) => sum + count, 0) },
      left_out: addLeftOut(job.left_out as SomeLeftOut, passedOver, ...refused),
    },
  });
}

async function finishIfDone(tx: Transaction, { id, action }: BulkOperationRow): Promise<void> {
  await tx.$executeRaw`
    update chasqui.bulk_replay set status = 'done', finished_at = ${raw(NOW)}, total = greatest(total, replayed)
    where id = ${id} and finished_at is null and (
      select true from chasqui.bulk_batch where operation_id = ${id} and open and action = ${action}::chasqui.bulk_action limit 1
    ) is null`;
}

async function lockOperation(tx: Transaction, id: string, waits: boolean): Promise<BulkOperationRow | null> {
  const locked = await tx.$queryRaw<unknown[]>`
    select true from chasqui.bulk_replay where id = ${id} for no key update ${raw(waits ? "" : "skip locked")}`;
  return locked.length > 0 ? tx.bulkOperation.findUnique({ where: { id } }) : null;
}

/**
 * Takes an operation one step further, across many endpoints. What it does and how far it got are one commit, so a crash
 * repeats and skips nothing. While another process is at it, this one does nothing, unless it `waits`.
 */
export async function feedOperation(services: Services, id: string, place: Place, waits = false): Promise<Step> {
  const { turns, after } = await transactBatch(services, async (tx) => {
    const job = await lockOperation(tx, id, waits);
    if (!job) return { turns: [], after: "" };
    if (job.finished_at) await closeBatches(tx, job);
    else if (!job.listed) await listReleasedRange(tx, job);
    const chosen = await chooseTurns(tx, job, place);
    for (const action of bulkActionSchema.options) await takeTurns(tx, job, action, chosen.turns);
    await finishIfDone(tx, job);
    return chosen;
  });

  const sending = turns.filter(({ action, verdict }) => !STOPPING.includes(action) && !verdict);
  if (sending.length > 0) ringWorkers(services);
  // Behind an open circuit, an endpoint's first deliveries would otherwise wait up to an hour for its next probe.
  const fresh = sending.filter(({ isFresh }) => isFresh);
  if (fresh.length > 0) {
    const endpointsOf = (some: Turn[]): string[] => some.map(({ endpoint_id }) => endpoint_id);
    const retried = fresh.filter(({ action }) => action === "retry");
    await transact(services, (tx) => probeAtOnce(tx, endpointsOf(fresh), endpointsOf(retried)));
    ringWorkers(services);
  }
  return { moved: turns.length > 0, after };
}

/** The operations that have something left to do. */
export async function findUnfinished({ db }: Services): Promise<string[]> {
  const rows = await db.prisma.$queryRaw<{ id: string }[]>`
    select id from chasqui.bulk_replay where finished_at is null union select operation_id from chasqui.bulk_batch where open`;
  return rows.map(({ id }) => id);
}

/**
 * Does all that running cancellations and withdrawals have left to do for a tenant, or for everyone, even with no worker.
 * Call it before ending a pause, or what they have yet to reach would go out.
 */
export async function finishStopping(services: Services, tenantId: string | null): Promise<void> {
  const running = await services.db.prisma.bulkOperation.findMany({
    where: { finished_at: null, action: { in: STOPPING } },
    select: { id: true },
  });
  for (const { id } of running) {
    let step: Step;
    do step = await feedOperation(services, id, { after: "", tenantId: tenantId ?? undefined }, true);
    while (step.moved);
  }
}
