import type { Deployment } from "../deployment";
import { HISTORY_DAYS } from "../history";
import { percentile } from "../report";
import type { Figure } from "../scenario";
import { timed } from "../workload";

const TIMES = 100;

async function readsOf({ query }: Deployment): Promise<Record<string, string>> {
  const endpoints = await query<{ id: string; tenant_id: string }>(
    "select id, tenant_id from chasqui.endpoint order by id",
  );
  const [busy, quiet] = [endpoints[0]!, endpoints.at(-1)!];
  const [old] = await query<{ id: string; event_id: string }>(
    "select id, event_id from chasqui.delivery order by id limit 1",
  );
  const daysAgo = (days: number): string => new Date(Date.now() - days * 86_400_000).toISOString();
  const oldDay = `since=${daysAgo(HISTORY_DAYS - 1)}&until=${daysAgo(HISTORY_DAYS - 2)}`;
  const [deliveries, events] = ["/v1/deliveries", "/v1/webhook-events"];
  const statuses = ["queued", "sending", "retrying", "held", "delivered", "failed", "skipped"];
  return {
    deliveries,
    ...Object.fromEntries(statuses.map((status) => [`deliveries, ${status}`, `${deliveries}?status=${status}`])),
    "deliveries of a busy tenant": `${deliveries}?tenant_id=${busy.tenant_id}`,
    "deliveries of a quiet endpoint": `${deliveries}?endpoint_id=${quiet.id}`,
    "deliveries of a quiet endpoint, failed": `${deliveries}?endpoint_id=${quiet.id}&status=failed`,
    "deliveries of a busy endpoint, queued": `${deliveries}?endpoint_id=${busy.id}&status=queued`,
    "deliveries of a rare type": `${deliveries}?type=audit.rare&limit=10`,
    "deliveries of a rare type and a busy tenant": `${deliveries}?type=audit.rare&tenant_id=${busy.tenant_id}`,
    "deliveries of an unknown type": `${deliveries}?type=none`,
    "deliveries of a common type, failed": `${deliveries}?type=invoice.kind1&status=failed`,
    "deliveries answered 200": `${deliveries}?response_status=200`,
    "deliveries answered 500": `${deliveries}?response_status=500`,
    "deliveries answered 418": `${deliveries}?response_status=418&tenant_id=${busy.tenant_id}`,
    "deliveries answered 4xx": `${deliveries}?response_status=4xx`,
    "deliveries answered 5xx": `${deliveries}?response_status=5xx`,
    "deliveries that failed or were skipped": `${deliveries}?status=failed,skipped`,
    "deliveries with a rare error": `${deliveries}?error=tls,dns`,
    "deliveries with a rare reason": `${deliveries}?reason=expired`,
    "deliveries that are replays": `${deliveries}?trigger=replay`,
    "deliveries that are unresolved": `${deliveries}?unresolved=true`,
    "deliveries of an old day": `${deliveries}?${oldDay}`,
    "an old delivery": `${deliveries}/${old!.id}`,
    events,
    "events of a quiet tenant": `${events}?tenant_id=${quiet.tenant_id}`,
    "events of an old day": `${events}?${oldDay}`,
    "an event by its uid": `${events}?uid=order-12345`,
    "the search box, for a uid": "/v1/search?q=order-12345",
    "an old event": `${events}/${old!.event_id}`,
    "its attempts": `${events}/${old!.event_id}/attempts`,
    "search, many matches": `${events}?tenant_id=${busy.tenant_id}&q=INV-`,
    "statistics, 30 days": "/v1/stats?range=30d",
    "statistics of a tenant": `/v1/stats?tenant_id=${busy.tenant_id}`,
    "failing endpoints": "/v1/stats/failing-endpoints",
    "endpoints with activity": "/v1/webhook-endpoints?include_activity=true",
    "tenants with activity": "/v1/tenants?include_activity=true",
    "activation windows": `/v1/webhook-endpoints/${busy.id}/activation-windows`,
    "event types": "/v1/event-types",
  };
}

/** Each list, filter, look-up and chart. */
export async function timeApi(deployment: Deployment): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, path] of Object.entries(await readsOf(deployment))) {
    const times: number[] = [];
    for (let time = 0; time <= TIMES; time++) times.push(await timed(() => deployment.api.ok("GET", path)));
    figures.push({ label: `p95 of ${name}`, value: percentile(times.slice(1), 0.95), unit: "ms" });
  }
  return figures;
}
