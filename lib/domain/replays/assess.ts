import type { Policy } from "@/lib/contracts/policies/policy";
import { Problem, tryAgainIn } from "@/lib/contracts/common/problems";
import type { LockedEndpoint } from "@/lib/domain/endpoints/lock";
import type { Transaction } from "@/lib/platform/database/connect";
import { run } from "@/lib/platform/database/sql";
import { roomBelow } from "@/lib/queue/publishing/enqueue-replays";
import { IS_PENDING, isInFlight } from "@/lib/queue/fragments";

const DAY_MS = 86_400_000;

interface History {
  window_start: Date;
  erased: boolean;
  /** Whether the event has a delivery to this endpoint that was not skipped. */
  meant: boolean;
  pending: boolean;
  replayed_at: Date | null;
}

export interface Assessment {
  outsideWindow: boolean;
  refusal: Problem | null;
}

/** The limits that a policy puts on replays at some moment: the oldest event, and the latest earlier replay. */
export function replayLimits({ policy, now }: Pick<LockedEndpoint, "policy" | "now">): { oldest: Date; cooled: Date } {
  return {
    oldest: new Date(now.getTime() - policy.replay_window_days * DAY_MS),
    cooled: new Date(now.getTime() - policy.replay_cooldown_seconds * 1000),
  };
}

/** SQL for when an event's replay window at an endpoint began. A delivery with no time of expiry had waited 30 days at least. */
export function windowStart({ replay_after_expiry }: Policy, event: string, endpointId: string): string {
  if (!replay_after_expiry) return `${event}.occurred_at`;
  return `greatest(${event}.occurred_at, (
    select max(coalesce(expired_at, created_at + interval '30 days')) from chasqui.delivery expired
    where event_id = ${event}.id and endpoint_id || '' = ${endpointId} and reason = 'expired'))`;
}

async function firstRefusal(
  tx: Transaction,
  locked: LockedEndpoint,
  history: History,
  allowOutsideWindow: boolean,
): Promise<Problem | null> {
  const { endpoint, policy, active } = locked;
  const { oldest, cooled } = replayLimits(locked);
  const { replay_blocked_by: blocker, max_pending: limit } = policy;
  if (history.erased) return new Problem("payload_erased");
  if (history.window_start < oldest) return new Problem("replay_window_expired", { days: policy.replay_window_days });
  if (!active) return new Problem("endpoint_inactive");
  if (!history.meant && !allowOutsideWindow) return new Problem("outside_activation_window");
  if (history.pending) return new Problem("replay_pending_work", { blocker: "same_event" });
  if (blocker === "any_pending" && (await roomBelow(tx, endpoint.id, 1)) === 0) {
    return new Problem("replay_pending_work", { blocker });
  }
  if (history.replayed_at && history.replayed_at > cooled) {
    return tryAgainIn("replay_cooldown", history.replayed_at.getTime() - cooled.getTime());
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
  const [history] = await run<History>(
    tx,
    `select ${windowStart(locked.policy, "e", "$2")} as window_start, e.payload is null as erased, sent.*
     from chasqui.event e cross join lateral (
       select count(*) > 0 as meant, bool_or(d.status ${IS_PENDING} or ${isInFlight("d")}) is true as pending,
         max(d.created_at) filter (where d.trigger = 'replay') as replayed_at
       -- As written, the endpoint cannot be looked up by its own, far longer, index.
       from chasqui.delivery d where d.event_id = e.id and d.endpoint_id || '' = $2 and d.status <> 'skipped'
     ) sent
     where e.id = $1 and e.tenant_id = $3`,
    eventId,
    locked.endpoint.id,
    locked.endpoint.tenant_id,
  );
  if (!history) throw new Problem("not_found");
  return { outsideWindow: !history.meant, refusal: await firstRefusal(tx, locked, history, allowOutsideWindow) };
}
