import type { Actor } from "@/lib/contracts/common/fields";
import type { BulkReplay, LeftOut } from "@/lib/contracts/history/replays";
import type { Context } from "@/lib/domain/context";
import type { LockedEndpoint } from "@/lib/domain/endpoints/lock";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Prisma } from "@/lib/platform/database/generated/client";
import { newId } from "@/lib/platform/ids";

export type BulkReplayRow = Prisma.BulkReplayGetPayload<{ include: { replay: true } }>;

/** Records who asked and why, and gives the id that the replay's deliveries carry. */
export async function recordReplay(
  tx: Transaction,
  { actor }: Context,
  { endpoint, now }: LockedEndpoint,
  reason: string,
): Promise<string> {
  const id = newId("rpl");
  await tx.replay.create({
    data: { id, tenant_id: endpoint.tenant_id, endpoint_id: endpoint.id, reason, actor, created_at: now },
  });
  return id;
}

/** Cancels those of the bulk replays that are still running, and says whether there were any. */
export async function cancelRunning(tx: Transaction, which: Prisma.BulkReplayWhereInput, now: Date): Promise<boolean> {
  const data = { status: "cancelled", finished_at: now } as const;
  return (await tx.bulkReplay.updateMany({ where: { ...which, finished_at: null }, data })).count > 0;
}

export function presentBulkReplay({ replay, ...row }: BulkReplayRow): BulkReplay {
  return {
    id: row.id,
    tenant_id: row.tenant_id,
    endpoint_id: replay.endpoint_id,
    status: row.status,
    since: row.since.toISOString(),
    until: row.until?.toISOString() ?? null,
    outside_window: row.outside_window,
    reason: replay.reason,
    actor: replay.actor as Actor,
    total: row.total,
    replayed: row.replayed,
    retried: row.retried,
    left_out: row.left_out as LeftOut,
    created_at: replay.created_at.toISOString(),
    finished_at: row.finished_at?.toISOString() ?? null,
  };
}
