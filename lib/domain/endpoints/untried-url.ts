import { recentFailures } from "@/lib/domain/deliveries/recent-failures";
import { ANY_READER } from "@/lib/domain/disclosure";
import { HOUR } from "@/lib/domain/statistics/periods";
import type { Transaction } from "@/lib/platform/database/connect";

/** From the end of a request until its result is stored, with room to spare. */
const SETTLING_SECONDS = 5;

/**
 * Those of the endpoints whose URL has changed, and has had no request since. Their health still tells of the old one.
 * A change is forgotten after 30 days, before the statistics that would show a request are.
 */
export async function untriedUrls(tx: Transaction, ids: string[]): Promise<Set<string>> {
  // The statistics date a request by its end. So for as long as one to the old URL could hang, a failure there proves nothing.
  const changed = await tx.$queryRaw<{ id: string; url_changed_at: Date }[]>`
    select e.id, e.url_changed_at from chasqui.endpoint e
    join chasqui.delivery_policy p on p.name = e.policy
    where e.id = any(${ids}) and e.url_changed_at > now() - interval '30 days' and not exists (
      select from chasqui.statistic s
      where s.endpoint_id = e.id and s.seconds = ${HOUR} and s.started_at > e.url_changed_at - interval '1 hour'
        and (s.last_delivered_at > e.url_changed_at or s.last_failed_at >
          e.url_changed_at + make_interval(secs => (p.definition ->> 'timeout_seconds')::float8 + ${SETTLING_SECONDS})))`;
  if (changed.length === 0) return new Set();
  const failures = await recentFailures(
    tx,
    ANY_READER,
    changed.map(({ id }) => id),
  );
  const untried = changed.filter(({ id, url_changed_at }) => {
    const failure = failures.get(id);
    return !failure || failure.url_changed_since || new Date(failure.last_attempt_at ?? 0) < url_changed_at;
  });
  return new Set(untried.map(({ id }) => id));
}
