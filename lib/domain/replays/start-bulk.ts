import { found, Problem } from "@/lib/contracts/common/problems";
import type { BulkReplay, BulkReplayPreview, StartBulkReplayInput } from "@/lib/contracts/history/replays";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { requireEndpointTenant } from "@/lib/domain/endpoints/get";
import { readEndpoint } from "@/lib/domain/endpoints/lock";
import { transactOnce } from "@/lib/domain/idempotency";
import { countCandidates, countOlder } from "./count";
import { countWaiting, findWaiting, retryWaiting } from "./retry-waiting";
import { presentBulkReplay, recordReplay } from "./stored";

export async function previewBulkReplay(
  context: Context,
  endpoint_id: string,
  input: StartBulkReplayInput,
): Promise<BulkReplayPreview> {
  const { prisma } = context.services.db;
  await requireEndpointTenant(context, endpoint_id);
  // In the order of `startBulkReplay`, and for its reason.
  const waiting = await countWaiting(prisma, endpoint_id);
  const counts = await countCandidates(prisma, found(await readEndpoint(prisma, context, endpoint_id)), input);
  const older = await countOlder(prisma, endpoint_id, input.since);
  return { id: null, dry_run: true, status: "done", replayed: 0, ...counts, waiting, ...older };
}

/** Decides what there is to retry and replay, and leaves the rest to a worker. Counting can be slow, so it holds no lock. */
export async function startBulkReplay(
  context: Context,
  endpointId: string,
  input: StartBulkReplayInput,
): Promise<BulkReplay> {
  const { since, until, reason = "", outside_window = false, retries } = input;
  if (context.idempotencyKey === undefined) throw new Problem("idempotency_key_required");
  const tenant_id = await requireEndpointTenant(context, endpointId);
  const asked = { endpointId, since, until, reason, outside_window, retries };
  return transactOnce(context, { name: "bulk_replay", tenantId: tenant_id, input: asked }, async (tx) => {
    // The waiting come before the failed, so that one whose last attempt fails in between is found twice rather than never.
    const waitingIds = retries ? await findWaiting(tx, endpointId) : [];
    const target = found(await readEndpoint(tx, context, endpointId));
    const { total, left_out } = await countCandidates(tx, target, input);
    const id = await recordReplay(tx, context, target, reason);
    const finished = total === 0 ? { status: "done" as const, finished_at: target.now } : {};
    const retried = waitingIds.length;
    const row = await tx.bulkReplay.create({
      data: { id, tenant_id, since, until, outside_window, total, retried, left_out, ...finished },
      include: { replay: true },
    });
    const range = { since: since.toISOString(), until: until?.toISOString(), outside_window };
    const details = { reason, endpoint_id: endpointId, ...range, total, ...(retries && { retried }) };
    await recordAudit(tx, context, "bulk_replay.started", row, details);
    if (retries) await retryWaiting(tx, context, row.replay, waitingIds);
    return presentBulkReplay(row);
  });
}
