// An endpoint's rate limit, shared by every worker. Each request moves its `sent_until` on by one interval, and the
// next may leave once the clock has passed it. Times are epoch seconds, since an interval can be a microsecond.

/** A worker that comes late may catch up on this much of the rate at once. */
const BURST_SECONDS = 0.1;
/** Pauses are at least long enough to fill a claim, and at most so long that a raised limit is soon noticed. */
const PAUSE_MS = { shortest: 20, longest: 1000 };

/**
 * A lateral subquery that locks an endpoint's pace and gives its `paced_from` and its `allowance` of requests.
 * It has no row if there is no limit, or while another worker's claim has the lock.
 */
export function takePace(endpointId: string, rate: string, now: string): string {
  return `(
    select paced_from, greatest(0, floor((${now} - paced_from) * ${rate}) + 1)::int as allowance
    from (
      select greatest(
        -- A time further off was set under a lower limit, or by a clock that has since stepped back.
        case when sent_until <= ${now} + 1 / ${rate} + 1 then sent_until end,
        ${now} - greatest(0, ${BURST_SECONDS} - 1 / ${rate})) as paced_from
      from chasqui.pace where ${rate} is not null and endpoint_id = ${endpointId} for no key update skip locked
    ) locked)`;
}

/** How long a worker should leave an endpoint that has used its allowance. */
export function pauseMs(sentUntil: string, now: string): string {
  return `least(greatest((${sentUntil} - ${now}) * 1000, ${PAUSE_MS.shortest}), ${PAUSE_MS.longest})`;
}
