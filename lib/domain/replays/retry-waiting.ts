import type { Context } from "@/lib/domain/context";
import { IS_TEST } from "@/lib/domain/deliveries/lost";
import { refuseTooSoon } from "@/lib/domain/deliveries/retry-cooldown";
import { lockEndpoint } from "@/lib/domain/endpoints/lock";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Replay } from "@/lib/platform/database/generated/client";
import { onlyRow, sql, type Sql } from "@/lib/platform/database/sql";
import { endWait } from "@/lib/queue/circuits/circuit";
import { resumeFor } from "@/lib/queue/circuits/resume";
import { countScheduledRetries } from "@/lib/queue/pending/hasten";

/** The endpoint's deliveries that have failed and have attempts left, be their retry scheduled, due or in flight. */
function waitingOn(endpointId: string): Sql {
  return sql`chasqui.delivery d where d.endpoint_id = ${endpointId} and d.unusual_status = 'retrying' and not ${IS_TEST}`;
}

export async function countWaiting(tx: Transaction, endpointId: string): Promise<number> {
  return onlyRow(await tx.$queryRaw<{ count: number }[]>`select count(*)::int from ${waitingOn(endpointId)}`).count;
}

export async function findWaiting(tx: Transaction, endpointId: string): Promise<string[]> {
  return onlyRow(await tx.$queryRaw<{ ids: string[] }[]>`select array(select id from ${waitingOn(endpointId)}) as ids`)
    .ids;
}

/** Makes waiting deliveries part of a bulk replay, and leaves it to a worker to make them due. */
export async function retryWaiting(tx: Transaction, context: Context, replay: Replay, ids: string[]): Promise<void> {
  const { id, endpoint_id } = replay;
  if (ids.length > 0) {
    await tx.$executeRaw`update chasqui.bulk_replay set retried_ids = ${ids} where id = ${id}`;
    await resumeFor(tx, replay);
    if ((await countScheduledRetries(tx, endpoint_id)) > 0) {
      const { endpoint, now } = await lockEndpoint(tx, context, endpoint_id);
      refuseTooSoon(endpoint.retried_at, now);
      await tx.endpoint.update({ where: { id: endpoint_id }, data: { retried_at: now }, select: { id: true } });
    }
  }
  await endWait(tx, endpoint_id);
}
