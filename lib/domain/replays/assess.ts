import { Problem, tryAgainIn } from "@/lib/contracts/common/problems";
import type { LockedEndpoint } from "@/lib/domain/endpoints/lock";
import type { Transaction } from "@/lib/platform/database/connect";
import { raw, sql } from "@/lib/platform/database/sql";
import { roomBelow } from "@/lib/queue/publishing/enqueue-replays";
import { IS_PENDING, isInFlight } from "@/lib/queue/fragments";
import { cooledAt, replayBar, type ReplayBar } from "./bar";

interface History {
  bar: ReplayBar | null;
  /** Whether the event has a delivery to this endpoint that was not skipped. */
  meant: boolean;
  pending: boolean;
  replayed_at: Date | null;
}

export interface Assessment {
  outsideWindow: boolean;
  refusal: Problem | null;
}

async function firstRefusal(
  tx: Transaction,
  locked: LockedEndpoint,
  history: History,
  allowOutsideWindow: boolean,
): Promise<Problem | null> {
  const { endpoint, policy, active } = locked;
  const { replay_blocked_by: blocker, max_pending: limit } = policy;
  if (history.bar === "erased") return new Problem("payload_erased");
  if (history.bar === "too_old") return new Problem("replay_window_expired", { days: policy.replay_window_days });
  if (!active) return new Problem("endpoint_inactive");
  if (!history.meant && !allowOutsideWindow) return new Problem("outside_activation_window");
  if (history.pending) return new Problem("replay_pending_work", { blocker: "same_event" });
  if (blocker === "any_pending" && (await roomBelow(tx, endpoint.id, 1)) === 0) {
    return new Problem("replay_pending_work", { blocker });
  }
  if (history.bar === "cooling_down") {
    return tryAgainIn("replay_cooldown", Number(history.replayed_at) - cooledAt(locked).getTime());
  }
  if (limit !== null && (await roomBelow(tx, endpoint.id, limit)) === 0) return new Problem("backlog_full", { limit });
  return null;
}

/** Whether an event of the endpoint's tenant can be replayed to it now. */
export async function assessReplay(
  tx: Transaction,
  locked: LockedEndpoint,
  eventId: string,
  allowOutsideWindow: boolean,
): Promise<Assessment> {
  const { id, tenant_id } = locked.endpoint;
  const [history] = await tx.$queryRaw<History[]>`
    select ${replayBar(locked, id, sql`sent.replayed_at`)} as bar, sent.*
    from chasqui.event e cross join lateral (
      select count(*) > 0 as meant, bool_or(d.status ${raw(IS_PENDING)} or ${raw(isInFlight("d"))}) is true as pending,
        max(d.created_at) filter (where d.trigger = 'replay') as replayed_at
      -- As written, the endpoint cannot be looked up by its own, far longer, index.
      from chasqui.delivery d where d.event_id = e.id and d.endpoint_id || '' = ${id} and d.status <> 'skipped'
    ) sent
    where e.id = ${eventId} and e.tenant_id = ${tenant_id}`;
  if (!history) throw new Problem("not_found");
  return { outsideWindow: !history.meant, refusal: await firstRefusal(tx, locked, history, allowOutsideWindow) };
}
