import { found, Problem } from "@/lib/contracts/common/problems";
import type { BulkReplay, BulkReplayPreview, StartBulkReplayInput } from "@/lib/contracts/history/replays";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { requireEndpointTenant } from "@/lib/domain/endpoints/get";
import { readEndpoint, type LockedEndpoint } from "@/lib/domain/endpoints/lock";
import { transactOnce } from "@/lib/domain/idempotency";
import type { Transaction } from "@/lib/platform/database/connect";
import { countScheduledRetries } from "@/lib/queue/pending/hasten";
import { findCandidates } from "./candidates";
import { presentBulkReplay, recordReplay } from "./stored";

const PAGE_SIZE = 5000;

type Counts = Pick<BulkReplayPreview, "total" | "failed" | "skipped" | "left_out">;

async function countCandidates(tx: Transaction, target: LockedEndpoint, input: StartBulkReplayInput): Promise<Counts> {
  if (!target.active) throw new Problem("endpoint_inactive");
  const scope = { ...target, endpointId: target.endpoint.id, since: input.since, until: input.until ?? null };
  const counts = { failed: 0, skipped: 0, left_out: { cancelled: 0, too_old: 0, erased: 0, cooling_down: 0 } };
  for (let after: string | undefined = ""; after !== undefined;) {
    const candidates = await findCandidates(tx, scope, after, PAGE_SIZE);
    for (const { verdict, skipped } of candidates) {
      if (verdict === "replay") counts[skipped ? "skipped" : "failed"] += 1;
      else if (verdict !== null && (!skipped || input.outside_window)) counts.left_out[verdict] += 1;
    }
    after = candidates[PAGE_SIZE - 1]?.id;
  }
  return { ...counts, total: counts.failed + (input.outside_window ? counts.skipped : 0) };
}

export async function previewBulkReplay(
  context: Context,
  endpoint_id: string,
  input: StartBulkReplayInput,
): Promise<BulkReplayPreview> {
  const { prisma } = context.services.db;
  const counts = await countCandidates(prisma, found(await readEndpoint(prisma, context, endpoint_id)), input);
  const waiting = await countScheduledRetries(prisma, endpoint_id);
  return { id: null, dry_run: true, status: "done", replayed: 0, ...counts, waiting };
}

/** Counts what there is to replay and leaves the rest to a worker. It takes no lock, since counting can be slow. */
export async function startBulkReplay(
  context: Context,
  endpointId: string,
  input: StartBulkReplayInput,
): Promise<BulkReplay> {
  const { since, until, reason = "", outside_window = false } = input;
  if (context.idempotencyKey === undefined) throw new Problem("idempotency_key_required");
  const tenant_id = await requireEndpointTenant(context, endpointId);
  const asked = { endpointId, since, until, reason, outside_window };
  return transactOnce(context, { name: "bulk_replay", tenantId: tenant_id, input: asked }, async (tx) => {
    const target = found(await readEndpoint(tx, context, endpointId));
    const { total, left_out } = await countCandidates(tx, target, input);
    const id = await recordReplay(tx, context, target, reason);
    const finished = total === 0 ? { status: "done" as const, finished_at: target.now } : {};
    const row = await tx.bulkReplay.create({
      data: { id, tenant_id, since, until, outside_window, total, left_out, ...finished },
      include: { replay: true },
    });
    const range = { since: since.toISOString(), until: until?.toISOString(), outside_window };
    await recordAudit(tx, context, "bulk_replay.started", row, { reason, endpoint_id: endpointId, ...range, total });
    return presentBulkReplay(row);
  });
}
