import type { LeftOut } from "@/lib/contracts/history/replays";
import { IS_SUPERSEDED } from "@/lib/domain/deliveries/latest";
import { IS_TEST } from "@/lib/domain/deliveries/lost";
import { earliestPublish } from "@/lib/domain/events/list";
import type { Transaction } from "@/lib/platform/database/connect";
import { sql } from "@/lib/platform/database/sql";
import { idAbove, idBelow } from "@/lib/platform/ids";
import { replayBar, type Moment } from "./bar";

/** What a bulk replay covers. It is judged as of `now`, when it was asked for, however long it then runs. */
export interface Scope extends Moment {
  endpointId: string;
  since: Date;
  until: Date | null;
}

export interface Candidate {
  id: string;
  event_id: string;
  skipped: boolean;
  /** Null when it is out of the range, is a test, or is not its event's latest delivery to the endpoint. */
  verdict: "replay" | keyof LeftOut | null;
}

/** The endpoint's next deliveries, by id, that failed, were skipped or lost their body to a redirect. */
export function findCandidates(tx: Transaction, scope: Scope, after: string, limit: number): Promise<Candidate[]> {
  const { endpointId, since, until, now } = scope;
  const bar = replayBar(scope, endpointId, sql`case when d.trigger = 'replay' then d.created_at end`);
  return tx.$queryRaw<Candidate[]>`
    select d.id, d.event_id, d.status = 'skipped' as skipped,
      case when coalesce(e.occurred_by, e.occurred_at) < ${since} or e.occurred_at >= ${until}::timestamptz
          or greatest(d.created_at, d.last_attempt_at) > ${now} or ${IS_TEST} or ${IS_SUPERSEDED} then null
        when d.reason = 'cancelled' then coalesce(nullif(e.bar, 'cooling_down'), 'cancelled')
        else coalesce(e.bar, 'replay') end as verdict
    from (
      select found.* from unnest('{failed,skipped,delivered}'::chasqui.delivery_status[]) as wanted cross join lateral (
        select id, event_id, endpoint_id, status, reason, trigger, created_at, last_attempt_at from chasqui.delivery
        where endpoint_id = ${endpointId} and unusual_status = wanted and id > ${after}
          and id >= ${idBelow("dlv", earliestPublish(since))} and id < ${idAbove("dlv", now)}
        order by id limit ${limit}
      ) found
      order by id limit ${limit}
    ) d
    cross join lateral (
      select occurred_at, occurred_by, ${bar} as bar from chasqui.event e where id = d.event_id limit 1
    ) e
    order by d.id`;
}
