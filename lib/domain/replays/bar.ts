import type { LockedEndpoint } from "@/lib/domain/endpoints/lock";
import { sql, type Sql } from "@/lib/platform/database/sql";

const DAY_MS = 86_400_000;

/** What about an event itself keeps it from being replayed to an endpoint, alone or in bulk. */
export type ReplayBar = "erased" | "too_old" | "cooling_down";

export type Moment = Pick<LockedEndpoint, "policy" | "now">;

/** An event that was last replayed after this is still cooling down. */
export function cooledAt({ policy, now }: Moment): Date {
  return new Date(now.getTime() - policy.replay_cooldown_seconds * 1000);
}

/** SQL for the first `ReplayBar` of the event `e`, or null. `replayedAt` is SQL for its last replay to the endpoint. */
export function replayBar({ policy, now }: Moment, endpointId: string, replayedAt: Sql): Sql {
  const oldest = new Date(now.getTime() - policy.replay_window_days * DAY_MS);
  // A policy may begin the window anew when a delivery expires. One with no time of expiry had waited 30 days at least.
  return sql`case
    when e.payload is null then 'erased'
    when e.occurred_at < ${oldest} and not (${policy.replay_after_expiry} and (
      select max(coalesce(expired_at, created_at + interval '30 days')) >= ${oldest} from chasqui.delivery expired
      where event_id = e.id and endpoint_id || '' = ${endpointId} and reason = 'expired') is true) then 'too_old'
    when ${replayedAt} > ${cooledAt({ policy, now })} then 'cooling_down' end`;
}
