import type { Activity, Health } from "@/lib/contracts/history/statistics";
import type { Transaction } from "@/lib/platform/database/connect";
import { countPending } from "@/lib/queue/measures/backlog";
import { HOUR } from "./periods";

const HOURS = 24;
const FLAKY_SHARE = 0.05;
/** Failures this soon after a success may be flakiness, and calling them an outage would make the badge flicker. */
export const OUTAGE_SECONDS = 30;
const WORST_FIRST: Health[] = ["failing", "flaky", "healthy", "idle"];

interface Hour {
  endpoint_id: string;
  hours_ago: number;
  delivered: number;
  failed: number;
  last_delivered_at: Date | null;
  last_failed_at: Date | null;
}

function healthOf({ delivered, failed, last_failed_at }: Hour, lastDeliveredAt: string | null): Health {
  const failingForMs = (last_failed_at?.getTime() ?? 0) - new Date(lastDeliveredAt ?? 0).getTime();
  if (failingForMs > OUTAGE_SECONDS * 1000) return "failing";
  return failed > (delivered + failed) * FLAKY_SHARE ? "flaky" : "healthy";
}

function noActivity(): Activity {
  const zeros = (): number[] => new Array<number>(HOURS).fill(0);
  return {
    health: "idle",
    pending: 0,
    delivered: zeros(),
    failed: zeros(),
    last_delivered_at: null,
    last_failed_at: null,
  };
}

/** The last 24 hours of each endpoint. */
export async function activityByEndpoint(tx: Transaction, of: { id: string }[]): Promise<(id: string) => Activity> {
  const ids = of.map(({ id }) => id);
  const hours = await tx.$queryRaw<Hour[]>`
    select endpoint_id, delivered, failed, last_delivered_at, last_failed_at,
      floor(date_part('epoch', now() - started_at) / ${HOUR})::int as hours_ago
    from chasqui.statistic
    where endpoint_id = any(${ids}) and seconds = ${HOUR}
      and started_at > now() - make_interval(hours => ${HOURS}) and started_at <= now()
    order by started_at`;
  const pending = await countPending(tx, ids);
  const activities = new Map(ids.map((id) => [id, { ...noActivity(), pending: pending.get(id) ?? 0 }]));
  for (const hour of hours) {
    const activity = activities.get(hour.endpoint_id) ?? noActivity();
    activity.delivered[HOURS - 1 - hour.hours_ago] = hour.delivered;
    activity.failed[HOURS - 1 - hour.hours_ago] = hour.failed;
    activity.last_delivered_at = hour.last_delivered_at?.toISOString() ?? activity.last_delivered_at;
    activity.last_failed_at = hour.last_failed_at?.toISOString() ?? activity.last_failed_at;
    activity.health = healthOf(hour, activity.last_delivered_at);
  }
  return (id) => activities.get(id) ?? noActivity();
}

/** Several endpoints' activity as one. Only those that `count` bear on its health. */
export function combineActivity(parts: { activity: Activity; counts: boolean }[]): Activity {
  const later = (a: string | null, b: string | null): string | null => ((a ?? "") > (b ?? "") ? a : b);
  const add = (a: number[], b: number[]): number[] => a.map((count, hour) => count + (b[hour] ?? 0));
  const healths = parts.filter((part) => part.counts).map((part) => part.activity.health);
  return parts.reduce(
    (sum, { activity }): Activity => ({
      health: sum.health,
      pending: sum.pending + activity.pending,
      delivered: add(sum.delivered, activity.delivered),
      failed: add(sum.failed, activity.failed),
      last_delivered_at: later(sum.last_delivered_at, activity.last_delivered_at),
      last_failed_at: later(sum.last_failed_at, activity.last_failed_at),
    }),
    { ...noActivity(), health: WORST_FIRST.find((health) => healths.includes(health)) ?? "idle" },
  );
}
