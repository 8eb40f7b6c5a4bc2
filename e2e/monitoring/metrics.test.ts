import { expect, onTestFinished, test } from "vitest";
import {
  deliveryOnce,
  ENDPOINTS,
  EVENTS,
  holdingReceiver,
  installationForTest,
  newTenant,
  publishMany,
  query,
  times,
} from "@/e2e/support/scenario";
import { skipToRetry } from "@/e2e/support/time-travel";
import { measureWorkload } from "@/lib/queue/measures/workload";
import { backlogOf, scrape } from "./scrape";

const HOUR = 3600;
const RETRY_IN_AN_HOUR = { retry: { delays_seconds: [HOUR] } };

/** The figures span the installation, so each test has its own. */
async function ownInstallation() {
  const app = await installationForTest({ worker: false });
  const age = (table: string, column: string) =>
    query(app, `update chasqui.${table} set ${column} = ${column} - interval '1 hour'`);
  return { app, age, workload: () => measureWorkload(app.services.db.prisma) };
}

test("requests are counted by route pattern and status, and name no tenant or id", async () => {
  const { app } = await ownInstallation();
  const tenant = newTenant();
  const event = await app.publish(tenant);
  await publishMany(app, tenant, 3);
  await app.api.ok("GET", `${EVENTS}/${event.id}`);
  await app.api.send("POST", EVENTS, {});
  await app.as(undefined).send("GET", `/v1/tenants/${tenant}`);
  await app.api.send("GET", `/v1/${tenant}`);

  expect(await scrape(app.api)).toMatchObject({
    chasqui_events_published_total: 4,
    'chasqui_http_requests_total{route="POST /v1/webhook-events",status="202"}': 1,
    'chasqui_http_requests_total{route="POST /v1/webhook-events",status="422"}': 1,
    'chasqui_http_requests_total{route="GET /v1/webhook-events/{id}",status="200"}': 1,
    'chasqui_http_requests_total{route="GET /v1/tenants/{id}",status="401"}': 1,
    'chasqui_http_requests_total{route="unmatched",status="404"}': 1,
    'chasqui_http_request_duration_seconds_count{route="POST /v1/webhook-events"}': 2,
  });
  const { text, headers } = await app.api.send("GET", "/metrics");
  expect(headers.get("content-type")).toBe("text/plain; version=0.0.4; charset=utf-8");
  expect(text).toContain('chasqui_http_requests_total{route="POST /v1/webhook-events",status="202"} 1\n');
  expect(text).not.toMatch(new RegExp(`${tenant}|${event.id}`));
});

test("each pending delivery is in one stage, and only what a worker could send is due", async () => {
  const { app, age } = await ownInstallation();
  const policy = await app.policy(RETRY_IN_AN_HOUR);
  const [hanging, gone, answering] = [await holdingReceiver(app), await app.receiver(410), await app.receiver()];
  const [slow, broken, limited, inactive] = [
    await app.endpoint(hanging.url),
    await app.endpoint(gone.url, { policy }),
    await app.endpoint(answering.url, { rate_limit_per_second: 0.001 }),
    await app.endpoint(answering.url),
  ];
  await publishMany(app, inactive.tenant_id, 2);
  await app.api.ok("POST", `${ENDPOINTS}/${inactive.id}/deactivate`, {});
  await app.publish(slow.tenant_id);
  await publishMany(app, limited.tenant_id, 5);
  const refused = await app.publish(broken.tenant_id);
  await expect
    .poll(() => scrape(app.api))
    .toMatchObject({ ...backlogOf({ due: 3, held: 2, rate_limited: 4 }), chasqui_live_workers: 0 });

  app.startWorker();
  await deliveryOnce(app, refused, { status: "retrying" });
  await query(app, "update chasqui.circuit set next_probe_at = now() + '1 day', next_look_at = now() + '1 day'");
  await publishMany(app, broken.tenant_id, 3);
  await age("delivery", "created_at");
  await expect
    .poll(() => scrape(app.api))
    .toMatchObject({
      ...backlogOf({ sending: 1, retrying: 1, held: 2, circuit_open: 3, rate_limited: 4 }),
      chasqui_oldest_due_age_seconds: 0,
      chasqui_open_circuits: 1,
      chasqui_live_workers: 1,
      chasqui_database_up: 1,
    });
});

test("work is as old as its wait for a worker, not as its wait for a window, a retry or a rate limit", async () => {
  const { app, age, workload } = await ownInstallation();
  const { url } = await app.receiver(500);
  const endpoint = await app.endpoint(url, { policy: await app.policy(RETRY_IN_AN_HOUR) });
  const event = await app.publish(endpoint.tenant_id);
  const hoursDue = async () => Math.round((await workload()).oldest_due_seconds / HOUR);
  await age("delivery", "created_at");
  expect(await hoursDue()).toBe(0);
  await age("activation_window", "started_at");
  expect(await hoursDue()).toBe(1);

  await app.api.ok("PATCH", `${ENDPOINTS}/${endpoint.id}`, { rate_limit_per_second: 1 });
  await query(app, "update chasqui.pace set sent_until = date_part('epoch', now()) - 60");
  expect([(await workload()).due, await hoursDue()]).toEqual([1, 0]);
  await app.api.ok("PATCH", `${ENDPOINTS}/${endpoint.id}`, { rate_limit_per_second: null });

  app.startWorker();
  await deliveryOnce(app, event, { status: "retrying" });
  await app.stopWorkers();
  await skipToRetry(app, event.deliveries[0].id);
  expect([(await workload()).due, await hoursDue()]).toEqual([1, 0]);
  await age("delivery", "next_retry_at");
  expect(await hoursDue()).toBe(1);
});

test("scrapes share one measurement, and answer without it while it is stuck", async () => {
  const { app } = await ownInstallation();
  const blocker = await app.services.db.pool.connect();
  onTestFinished(() => blocker.release());
  await blocker.query("begin; lock table chasqui.ready");
  const scrapes = await Promise.all(times(5, () => scrape(app.api)));
  for (const series of scrapes) expect(series.chasqui_database_up).toBe(1);
  expect(scrapes.flatMap(Object.keys).filter((name) => name.startsWith("chasqui_backlog"))).toEqual([]);
  const waiting = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
  expect(await query(app, waiting)).toHaveLength(1);

  await blocker.query("rollback");
  expect(await scrape(app.api)).toMatchObject(backlogOf({}));
});
