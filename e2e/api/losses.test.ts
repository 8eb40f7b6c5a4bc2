import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import { portalOf } from "@/e2e/support/furnished-tenant";
import {
  countDeliveries,
  ENDPOINTS,
  EVENTS,
  newTenant,
  NOT_FOUND,
  publishMany,
  query,
  refusal,
  untilDelivered,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";
import { skipToRetry } from "@/e2e/support/time-travel";
import { foldTallies } from "@/lib/domain/statistics/fold";

const app = await useInstallation();
const FAILING = "/v1/stats/failing-endpoints";
const once = await app.policy({ retry: { delays_seconds: [] }, adaptive: false });

async function read(path: string): Promise<Json> {
  await foldTallies(app.services.db);
  return app.api.ok("GET", path);
}

test("what a full backlog turns away counts against the success rate and the health, and is lost", async () => {
  const policy = await app.policy({ max_pending: 10 });
  const { id, tenant_id } = await app.endpoint((await app.receiver()).url, { policy });
  await publishMany(app, tenant_id, 100);
  await expect
    .poll(async () => (await read(`/v1/stats?tenant_id=${tenant_id}`)).totals)
    .toMatchObject({ delivered: 10, failed: 0, turned_away: 90, success_rate: 0.1 });
  const [{ activity }] = await app.api.all(`/v1/tenants?named=${tenant_id}&include_activity=true`);
  expect(activity).toMatchObject({ health: "flaky", turned_away: expect.arrayContaining([90]) });
  expect(await (await portalOf(app, tenant_id)).ok("GET", FAILING)).toMatchObject({
    lost: 90,
    data: [{ endpoint: { id }, lost: 90, lost_by_reason: [{ reason: "backlog_full", count: 90 }] }],
  });
  expect(await app.api.all(`/v1/deliveries?tenant_id=${tenant_id}&lost=true`)).toHaveLength(90);
});

test("a healthy or inactive endpoint is listed for its losses until a replay has delivered them", async () => {
  let answers = 0;
  const receiver = await app.receiver((_, response) => response.writeHead(++answers <= 4 ? 500 : 200).end());
  const { id, tenant_id } = await app.endpoint(receiver.url, { policy: once });
  await publishMany(app, tenant_id, 100);
  await untilDelivered(app, tenant_id, 96);
  const failing = () => read(`${FAILING}?endpoint_id=${id}`);
  await expect.poll(failing).toMatchObject({
    lost: 4,
    data: [{ endpoint: { activity: { health: "healthy" } }, lost: 4, last_failure: { last_response_status: 500 } }],
  });

  const [kept, ...others] = await app.api.all(`/v1/deliveries?endpoint_id=${id}&lost=true`);
  const replay = ({ event_id }: Json) =>
    app.api.ok(
      "POST",
      `${EVENTS}/${event_id}/replays`,
      { endpoint_id: id, reason: "Lost" },
      { "idempotency-key": event_id },
    );
  await Promise.all(others.map(replay));
  await untilDelivered(app, tenant_id, 99);
  await app.api.ok("POST", `${ENDPOINTS}/${id}/deactivate`, {});
  await expect.poll(failing).toMatchObject({ lost: 1, data: [{ endpoint: { active: false }, lost: 1 }] });
  await app.api.ok("POST", `${ENDPOINTS}/${id}/activate`, {});
  await replay(kept);
  await expect.poll(failing).toEqual({ data: [], more: 0, lost: 0 });
});

test("the total counts the endpoints that the limit leaves out, and nobody else's", async () => {
  const [tenant_id, { url }] = [newTenant(), await app.receiver(500)];
  for (let n = 0; n < 3; n++) await app.endpoint(url, { tenant_id, policy: once });
  const foreign = await app.endpoint(url, { policy: once });
  await Promise.all([tenant_id, foreign.tenant_id].map((tenant) => app.publish(tenant, {}, WAIT)));
  const portal = await portalOf(app, tenant_id);
  expect(await portal.ok("GET", `${FAILING}?limit=1`)).toMatchObject({ data: [{ lost: 1 }], more: 2, lost: 3 });
  expect(refusal(await portal.send("GET", `${FAILING}?endpoint_id=${foreign.id}`))).toEqual(NOT_FOUND);
});

test("behind an open circuit, each figure of the backlog equals the list of its status", async () => {
  const { id, tenant_id } = await app.endpoint((await app.receiver(410)).url);
  const { deliveries } = await app.publish(tenant_id, {}, WAIT);
  const holdProbes = `update chasqui.circuit set next_probe_at = now() + '1 hour', next_look_at = now() + '1 hour'
    where endpoint_id = $1 and opened_at is not null returning 1`;
  await expect.poll(() => query(app, holdProbes, id)).toHaveLength(1);
  await publishMany(app, tenant_id, 5);
  await skipToRetry(app, deliveries[0].id);
  const backlog = async () => (await read(`/v1/stats?endpoint_id=${id}`)).backlog;
  await expect.poll(backlog).toMatchObject({ due: 6, retrying: 0, by_status: { queued: 5, retrying: 1 } });
  const { by_status } = await backlog();
  for (const [status, count] of Object.entries(by_status))
    expect(await countDeliveries(app, tenant_id, status), status).toBe(count);
});
