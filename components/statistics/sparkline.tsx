import type { ReactNode } from "react";
import { Tooltip } from "@/components/ui/tooltip";
import { useMessages } from "@/lib/client/use-messages";
import type { Activity } from "@/lib/contracts/history/statistics";
import { statisticsMessages } from "@/lib/i18n/messages/ui/statistics";
import type { Outcomes } from "./success-rate";

const HEIGHT = 20;
const STEP = 4;
/** One failure among thousands still shows. */
const SHORTEST_BAR = 1;

export function dayTotals({ delivered, failed, turned_away }: Activity): Outcomes {
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  return { delivered: sum(delivered), failed: sum(failed), turned_away: sum(turned_away) };
}

/** A bar for each of the last 24 hours, with what failed or was turned away on top. */
export function Sparkline({ activity }: { activity: Activity }): ReactNode {
  const t = useMessages(statisticsMessages);
  const hours = activity.delivered.map((delivered, hour) => ({
    delivered,
    failed: (activity.failed[hour] ?? 0) + (activity.turned_away[hour] ?? 0),
  }));
  const busiest = Math.max(...hours.map(({ delivered, failed }) => delivered + failed));
  const heightOf = (count: number): number =>
    count && Math.max(SHORTEST_BAR, (count / busiest) * (HEIGHT - SHORTEST_BAR));
  const summary = t("lastDay", dayTotals(activity));
  return (
    <Tooltip content={summary}>
      <svg
        role="img"
        aria-label={summary}
        width={hours.length * STEP}
        height={HEIGHT}
        className="inline-block shrink-0 -scale-y-100 align-middle"
      >
        {hours.map(({ delivered, failed }, hour) => {
          const bar = { x: hour * STEP, width: STEP - 1 };
          return (
            <g key={hour}>
              {delivered + failed === 0 && <rect {...bar} height={1} className="fill-line-strong" />}
              <rect {...bar} height={heightOf(delivered)} className="fill-chart-success" />
              <rect {...bar} y={heightOf(delivered)} height={heightOf(failed)} className="fill-chart-danger" />
            </g>
          );
        })}
      </svg>
    </Tooltip>
  );
}
