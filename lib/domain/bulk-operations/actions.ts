import type { Actor } from "@/lib/contracts/common/fields";
import type { BulkAction } from "@/lib/contracts/history/bulk-operations";
import type { BulkOperationRow, SomeLeftOut } from "./stored";
import { IS_SUPERSEDED } from "@/lib/domain/deliveries/latest";
import { IS_WITHDRAWN } from "@/lib/domain/withdrawals/stored";
import { withdrawEvents } from "@/lib/domain/withdrawals/withdraw";
import type { Transaction } from "@/lib/platform/database/connect";
import { onlyRow, raw, sql } from "@/lib/platform/database/sql";
import { IS_PENDING } from "@/lib/queue/fragments";
import { cancelDeliveries } from "@/lib/queue/pending/end-deliveries";
import { hastenRetries } from "@/lib/queue/pending/hasten";
import { enqueueReplays, type WantedReplay } from "@/lib/queue/publishing/enqueue-replays";

/** An id from a batch. */
export interface Item {
  endpoint_id: string;
  id: string;
}

/** Acts on a step's items, and gives those that it could not act on, by cause. */
type Action = (tx: Transaction, job: BulkOperationRow, items: Item[]) => Promise<SomeLeftOut>;

const idsOf = (items: Item[]): string[] => items.map(({ id }) => id);

/** The endpoints are locked, so nobody else replays an event between the look at its deliveries and the new one. */
const replay: Action = async (tx, job, items) => {
  const endpointIds = items.map(({ endpoint_id }) => endpoint_id);
  // In the order in which a withdrawal locks events.
  const wanted = await tx.$queryRaw<WantedReplay[]>`
    select endpoint_id, event_id from (
      select item.endpoint_id, coalesce(last.event_id, item.id) as event_id, item.id,
        coalesce(last.created_at, '-infinity') as created_at
      from unnest(${endpointIds}::text[], ${idsOf(items)}::text[]) as item(endpoint_id, id)
      left join lateral (select event_id, created_at from chasqui.delivery where id = item.id limit 1) last on true
    ) d
    where not ${IS_SUPERSEDED} order by event_id`;
  const queued = await enqueueReplays(tx, { replayId: job.id, wanted, inBackground: true });
  const duplicate = items.length - wanted.length;
  if (queued.length === wanted.length) return { duplicate };

  const { withdrawn } = onlyRow(
    await tx.$queryRaw<{ withdrawn: number }[]>`
      select count(*)::int as withdrawn from unnest(${wanted.map(({ event_id }) => event_id)}::text[]) as d(event_id)
      where ${IS_WITHDRAWN}`,
  );
  return { duplicate, withdrawn, erased: Math.max(wanted.length - queued.length - withdrawn, 0) };
};

const retry: Action = async (tx, job, items) => {
  const ids = idsOf(items);
  const pending = await tx.$queryRaw<Item[]>`
    select id from chasqui.delivery where id = any(${ids}) and status ${raw(IS_PENDING)} order by id for no key update`;
  // One that has been tried since the operation began has had what was asked for.
  const untried = sql`d.id = any(${ids}) and d.last_attempt_at <= ${job.created_at}`;
  await hastenRetries(tx, untried, ids.length, { inBackground: true });
  // A range keeps to once a minute by its endpoint.
  if (job.action === "retry") {
    await tx.$executeRaw`update chasqui.delivery set retried_at = ${job.created_at} where id = any(${idsOf(pending)})`;
  }
  return { not_pending: ids.length - pending.length };
};

const cancel: Action = async (tx, _job, items) => ({
  not_pending: items.length - (await cancelDeliveries(tx, idsOf(items))).length,
});

const withdraw: Action = async (tx, { id, actor, reason }, items) => {
  const events = await tx.$queryRaw<{ event_id: string }[]>`
    select event_id from chasqui.delivery where id = any(${idsOf(items)})`;
  const eventIds = [...new Set(events.map(({ event_id }) => event_id))];
  await withdrawEvents(tx, eventIds, { actor: actor as Actor, reason, operationId: id });
  return { erased: items.length - events.length };
};

export const ACTIONS: Record<BulkAction, Action> = { retry, cancel, replay, withdraw };
