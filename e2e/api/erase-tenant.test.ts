import { expect, test } from "vitest";
import { dumpDatabase, furnishTenant } from "@/e2e/support/furnished-tenant";
import { holdLocks, untilBlocked } from "@/e2e/support/locks";
import {
  deliveryOnce,
  ENDPOINTS,
  EVENTS,
  eventsOf,
  holdingReceiver,
  newKey,
  newTenant,
  NOT_FOUND,
  publishMany,
  query,
  refusal,
  sampleEvent,
  times,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";
import { foldTallies } from "@/lib/domain/statistics/fold";
import { trimWakes } from "@/lib/queue/dispatch/trim-wakes";

const app = await useInstallation({ worker: false });
const erase = (tenant: string) => app.api.ok("DELETE", `/v1/tenants/${tenant}`);

/** The rows that hold any of these, but for the record of the erasure and the half-minute signals to workers. */
async function tracesOf(...pieces: string[]) {
  await query(app, "update chasqui.wake set created_at = now() - interval '1 minute'");
  await trimWakes(app.services.db);
  await foldTallies(app.services.db);
  const lines = await dumpDatabase(app);
  return lines.filter((line) => pieces.some((piece) => line.includes(piece)) && !line.includes('"tenant.eras'));
}

test("erasing leaves no row of the tenant, ends its credentials, spares others and frees the id", async () => {
  app.startWorker();
  const [gone, kept] = [await furnishTenant(app), await furnishTenant(app)];
  await app.stopWorkers();
  const publisher = await newKey(app, "publish", gone.tenant);
  await publisher.ok("POST", EVENTS, sampleEvent(gone.tenant));
  for (const count of [1000, 1000, 10]) await publishMany(app, gone.tenant, count);
  const before = await tracesOf(kept.tenant, kept.endpoint);

  await erase(gone.tenant);

  expect((await tracesOf(gone.tenant, gone.endpoint, gone.event, gone.delivery)).slice(0, 3)).toEqual([]);
  expect(await tracesOf(kept.tenant, kept.endpoint)).toEqual(before);
  expect((await publisher.send("POST", EVENTS, sampleEvent(gone.tenant))).status).toBe(401);
  for (const key of [gone.secrets.apiKey, gone.secrets.portalToken]) {
    expect((await app.as(key).send("GET", "/v1/me")).status).toBe(401);
  }
  expect(refusal(await app.api.send("DELETE", `/v1/tenants/${gone.tenant}`))).toEqual(NOT_FOUND);
  expect(await app.api.all(`/v1/audit-log?target_id=${gone.tenant}`)).toMatchObject([
    { action: "tenant.erased" },
    { action: "tenant.erasure_requested" },
  ]);

  const fresh = await app.publish(gone.tenant, {}, { "idempotency-key": "furnish" });
  expect(await app.api.all(`${EVENTS}?tenant_id=${gone.tenant}`)).toMatchObject([{ id: fresh.id, delivery_count: 0 }]);
  await app.api.ok("GET", `/v1/tenants/${gone.tenant}`);
});

test("attempts in flight and racing publishes leave nothing behind", async () => {
  app.startWorker();
  const receiver = await holdingReceiver(app);
  const { id, tenant_id } = await app.endpoint(receiver.url);
  const publisher = await newKey(app, "publish", tenant_id);
  await publishMany(app, tenant_id, 2);
  await receiver.waitForRequests(2);
  const publishers = times(4, async (n) => {
    let status = 202;
    for (let round = 0; status === 202 && round < 2000; round++) {
      const event = sampleEvent(tenant_id, { type: `type.${n}.${round}` });
      ({ status } = await publisher.send("POST", EVENTS, event, { "idempotency-key": `${n}-${round}` }));
    }
    return status;
  });
  await expect.poll(async () => (await eventsOf(app, tenant_id)).length).toBeGreaterThan(10);
  await erase(tenant_id);
  expect(await Promise.all(publishers)).toEqual([401, 401, 401, 401]);
  receiver.answerOldest(200);
  receiver.release(500);

  const again = await app.endpoint((await app.receiver()).url);
  await deliveryOnce(app, await app.publish(again.tenant_id, {}, WAIT), { status: "delivered" });
  await app.stopWorkers();
  expect(await tracesOf(tenant_id, id)).toEqual([]);
});

test("a publish that was under way does not bring the tenant back", async () => {
  const tenant = newTenant();
  const publisher = await newKey(app, "publish", tenant);
  const release = await holdLocks(app, "lock table chasqui.published_type in access exclusive mode");
  const publishing = publisher.send("POST", EVENTS, sampleEvent(tenant));
  await untilBlocked(app, 1);
  const erasing = erase(tenant);
  await untilBlocked(app, 2);
  await release();
  await Promise.all([publishing, erasing]);
  expect(await tracesOf(tenant)).toEqual([]);
});

test("statistics that were being added up go too", async () => {
  const { id, tenant_id } = await app.endpoint("http://127.0.0.1/");
  const tally = "insert into chasqui.tally values (default, '2026-01-01Z', array[$1], '{true}', '{1}')";
  await query(app, tally, "ep_other");
  await foldTallies(app.services.db);
  await query(app, tally, id);
  const release = await holdLocks(app, "select from chasqui.statistic where endpoint_id = '' for update");
  const folding = foldTallies(app.services.db);
  await untilBlocked(app, 1);
  const erasing = erase(tenant_id);
  await untilBlocked(app, 2).finally(release);
  await Promise.all([folding, erasing]);
  expect(await tracesOf(tenant_id)).toEqual([]);
});

test("what is created during an erasure starts a new tenant", async () => {
  const tenant_id = newTenant();
  await app.api.ok("PUT", `/v1/tenants/${tenant_id}`, {});
  const release = await holdLocks(app, "select from chasqui.tenant where id = $1 for update", tenant_id);
  const erasing = erase(tenant_id);
  await untilBlocked(app, 1);
  const creations = [
    app.api.send("PUT", `/v1/tenants/${tenant_id}`, { name: "Again" }),
    app.api.send("POST", "/v1/api-keys", { name: "Key", scope: "read", tenant_id }),
    app.api.send("POST", `/v1/tenants/${tenant_id}/portal-sessions`, {}),
    app.api.send("POST", ENDPOINTS, { tenant_id, url: "http://127.0.0.1/" }),
  ];
  await untilBlocked(app, 5).finally(release);
  await erasing;
  expect((await Promise.all(creations)).map(({ status }) => status)).toEqual([200, 201, 201, 201]);
});
