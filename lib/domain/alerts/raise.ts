import { JsonText } from "@/lib/contracts/common/json-text";
import { ALERT_TYPES, OPERATOR_TENANT, type Alert, type AlertType } from "@/lib/contracts/history/alerts";
import { draftEvent } from "@/lib/domain/events/draft";
import { transact } from "@/lib/domain/transact";
import type { Transaction } from "@/lib/platform/database/connect";
import { onlyRow, raw, takeTurn } from "@/lib/platform/database/sql";
import { newId } from "@/lib/platform/ids";
import type { Services } from "@/lib/platform/services";
import { ringWorkers } from "@/lib/queue/dispatch/doorbell";
import { enqueueWithin } from "@/lib/queue/publishing/enqueue";
import { foldLosses, HAS_ALERT_SUBSCRIBER, HAS_LOSSES_TO_FOLD } from "@/lib/queue/pending/losses";
import { describeNews } from "./describe";
import { lossTopic, trimLossTotals } from "./losses";
import { failingTopic, recoveredTopic, SUSPECTS, trackOutages } from "./outages";
import type { News, Topic } from "./topic";

export const REVIEW_SECONDS = 10;
const SECONDS_BETWEEN_ALERTS = 60;
const ENDPOINTS_PER_ALERT = 200;
/** The name of the clock that paces the reviews. Each type of alert has one too. */
const REVIEW = "review";

const TOPICS: Record<AlertType, Topic> = {
  "chasqui.endpoint.failing": failingTopic,
  "chasqui.endpoint.recovered": recoveredTopic,
  "chasqui.endpoint.backlog_full": lossTopic("backlog_full"),
  "chasqui.deliveries.exhausted": lossTopic("exhausted"),
  "chasqui.deliveries.expired": lossTopic("expired"),
};

/** Waits for a review that is under way, and holds back the next until this transaction ends. */
export function holdAlerts(tx: Transaction): Promise<void> {
  return takeTurn(tx, "alerts");
}

async function mayHaveWork(tx: Transaction): Promise<boolean> {
  const rows = await tx.$queryRaw<{ found: boolean }[]>`
    select not exists (select from chasqui.alert_clock where name = ${REVIEW} and next_at > now()) and (
      ${HAS_LOSSES_TO_FOLD} or exists (select from chasqui.loss_total) or exists (select from chasqui.outage)
      or (${raw(HAS_ALERT_SUBSCRIBER)} and exists (${SUSPECTS}))) as found`;
  return onlyRow(rows).found;
}

async function windClock(tx: Transaction, name: string, seconds: number): Promise<void> {
  await tx.$executeRaw`
    insert into chasqui.alert_clock (name, next_at) values (${name}, now() + make_interval(secs => ${seconds}))
    on conflict (name) do update set next_at = excluded.next_at`;
}

/** An alert of the type, if there is news, which it marks as announced. */
async function takeAlert(tx: Transaction, publicUrl: string, type: AlertType): Promise<Alert | null> {
  const topic = TOPICS[type];
  const news = await tx.$queryRaw<(News & { total: number })[]>`
    select *, count(*) over ()::int as total from (${topic.due}) due order by since, endpoint_id limit ${ENDPOINTS_PER_ALERT}`;
  if (!news[0]) return null;
  const alert: Alert = { type, endpoints: await describeNews(tx, publicUrl, news), more: news[0].total - news.length };
  await topic.markAnnounced(
    tx,
    news.map(({ endpoint_id }) => endpoint_id),
  );
  await windClock(tx, type, SECONDS_BETWEEN_ALERTS);
  return alert;
}

async function store(tx: Transaction, alert: Alert): Promise<void> {
  const item = { tenant_id: OPERATOR_TENANT, type: alert.type, payload: new JsonText(JSON.stringify(alert)) };
  await enqueueWithin(tx, draftEvent(newId("evt"), item));
}

type Outcome = "quiet" | "raised" | "unfinished";

async function review(tx: Transaction, publicUrl: string): Promise<Outcome> {
  // Compiling these statements would cost more than running them.
  await tx.$executeRaw`set local jit = off`;
  await holdAlerts(tx);
  const { subscribed, waiting } = onlyRow(
    await tx.$queryRaw<{ subscribed: boolean; waiting: string[] }[]>`
      select ${raw(HAS_ALERT_SUBSCRIBER)} as subscribed,
        array(select name from chasqui.alert_clock where next_at > now()) as waiting`,
  );
  if (waiting.includes(REVIEW)) return "quiet";
  if (await foldLosses(tx)) return "unfinished";
  if (!subscribed) {
    await tx.lossTotal.deleteMany();
    await tx.outage.deleteMany();
    return "quiet";
  }
  await trimLossTotals(tx);
  await trackOutages(tx);
  await windClock(tx, REVIEW, REVIEW_SECONDS);
  const alerts: Alert[] = [];
  for (const type of ALERT_TYPES) {
    const alert = waiting.includes(type) ? null : await takeAlert(tx, publicUrl, type);
    if (alert) alerts.push(alert);
  }
  // Last, because a publish holds a lock that an erasure waits for, and every other publish behind that.
  for (const alert of alerts) await store(tx, alert);
  return alerts.length > 0 ? "raised" : "quiet";
}

/**
 * Raises the alerts that are due, in the same commit as the record that they were. However many workers call it, one
 * does the work. Says whether to call it again at once.
 */
export async function raiseAlerts(services: Services): Promise<boolean> {
  if (!(await mayHaveWork(services.db.prisma))) return false;
  const outcome = await transact(services, (tx) => review(tx, services.settings.publicUrl));
  if (outcome === "raised") ringWorkers(services);
  return outcome === "unfinished";
}
