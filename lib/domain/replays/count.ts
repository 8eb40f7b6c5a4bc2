import { Problem } from "@/lib/contracts/common/problems";
import type { BulkReplayPreview, StartBulkReplayInput } from "@/lib/contracts/history/replays";
import { IS_SUPERSEDED } from "@/lib/domain/deliveries/latest";
import { isLost } from "@/lib/domain/deliveries/lost";
import type { LockedEndpoint } from "@/lib/domain/endpoints/lock";
import type { Transaction } from "@/lib/platform/database/connect";
import { onlyRow } from "@/lib/platform/database/sql";
import { findCandidates } from "./candidates";

const PAGE_SIZE = 5000;

type Counts = Pick<BulkReplayPreview, "total" | "failed" | "skipped" | "left_out">;

/** What a bulk replay would replay at the target's `now`, and what in its range it would leave out. */
export async function countCandidates(
  tx: Transaction,
  target: LockedEndpoint,
  input: StartBulkReplayInput,
): Promise<Counts> {
  if (!target.active) throw new Problem("endpoint_inactive");
  const scope = { ...target, endpointId: target.endpoint.id, since: input.since, until: input.until ?? null };
  const counts = { failed: 0, skipped: 0, left_out: { cancelled: 0, too_old: 0, erased: 0, cooling_down: 0 } };
  if (input.retries === "only") return { ...counts, total: 0 };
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

/** The endpoint's lost events that occurred before a range, and that no replay is bringing already. */
export async function countOlder(
  tx: Transaction,
  endpointId: string,
  since: Date,
): Promise<Pick<BulkReplayPreview, "older" | "oldest_occurred_at">> {
  const { older, oldest } = onlyRow(
    await tx.$queryRaw<{ older: number; oldest: Date | null }[]>`
      select count(*)::int as older, min(e.occurred_at) as oldest
      from chasqui.delivery d cross join lateral (
        select occurred_at from chasqui.event
        where id = d.event_id and coalesce(occurred_by, occurred_at) < ${since} and not ${IS_SUPERSEDED} limit 1
      ) e
      where d.endpoint_id = ${endpointId} and ${isLost()}`,
  );
  return { older, oldest_occurred_at: oldest?.toISOString() ?? null };
}
