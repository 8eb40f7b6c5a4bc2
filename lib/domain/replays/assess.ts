import { Problem, tryAgainIn } from "@/lib/contracts/common/problems";
import type { LockedEndpoint } from "@/lib/domain/endpoints/lock";
import type { Transaction } from "@/lib/platform/database/connect";
import { sql } from "@/lib/platform/database/sql";
import { roomBelow } from "@/lib/queue/publishing/enqueue-replays";
import { standingAt, type Standing } from "./bar";

export interface Assessment {
  outsideWindow: boolean;
  refusal: Problem | null;
}

async function firstRefusal(
  tx: Transaction,
  locked: LockedEndpoint,
  history: Standing,
  allowOutsideWindow: boolean,
): Promise<Problem | null> {
  const { endpoint, policy, active, now } = locked;
  const { replay_blocked_by: blocker, max_pending: limit } = policy;
  if (history.bar === "withdrawn") return new Problem("event_withdrawn");
  if (history.bar === "erased") return new Problem("payload_erased");
  if (history.bar === "too_old") return new Problem("replay_window_expired", { days: policy.replay_window_days });
  if (!active) return new Problem("endpoint_inactive");
  if (!history.meant && !allowOutsideWindow) return new Problem("outside_activation_window");
  if (history.pending) return new Problem("replay_pending_work", { blocker: "same_event" });
  if (blocker === "any_pending" && (await roomBelow(tx, endpoint.id, 1)) === 0) {
    return new Problem("replay_pending_work", { blocker });
  }
  if (history.bar === "cooling_down") {
    return tryAgainIn("replay_cooldown", Number(history.cools_at) - now.getTime());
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
  const [history] = await tx.$queryRaw<Standing[]>`
    select * from (${standingAt(sql`${eventId}`, sql`${id}`, locked.now)}) standing
    where exists (select from chasqui.event where id = ${eventId} and tenant_id || '' = ${tenant_id})`;
  if (!history) throw new Problem("not_found");
  return { outsideWindow: !history.meant, refusal: await firstRefusal(tx, locked, history, allowOutsideWindow) };
}
