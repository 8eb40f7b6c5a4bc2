import { expect, test } from "vitest";
import { connectAs, publishingRole } from "@/e2e/sql/application";
import type { Json } from "@/e2e/support/api-client";
import { copyEndpoint } from "@/e2e/support/copy-endpoint";
import type { Installation } from "@/e2e/support/installation";
import type { Receiver } from "@/e2e/support/receiver";
import { BATCH, installationForTest, query, sampleEvent, times } from "@/e2e/support/scenario";

// The runbook of docs/incidents.md, call for call.

const ENDPOINTS = 3000;
const OPERATIONS = "/v1/bulk-operations";
const TENANTS = times(ENDPOINTS, (index) => `shop-${index + 1}`);

async function addEndpoints(app: Installation, { url }: Receiver, fields: object = {}) {
  const { id } = await app.endpoint(url, fields);
  await copyEndpoint(app.services.db.pool, id, "shop", ENDPOINTS, `${url}/{n}`);
}

async function publishToAll(app: Installation, payload: object) {
  for (let first = 0; first < ENDPOINTS; first += 1000) {
    const events = TENANTS.slice(first, first + 1000).map((tenant) => sampleEvent(tenant, { payload }));
    await app.api.ok("POST", BATCH, { events });
  }
}

function operate(app: Installation, operation: object) {
  return app.api.ok("POST", OPERATIONS, operation, { "idempotency-key": "incident" });
}

/** Waits until the operation is over and nothing is left to send, and reads it. */
async function concluded(app: Installation, { id }: Json) {
  const read = () => app.api.ok("GET", `${OPERATIONS}/${id}`);
  await expect.poll(read, { interval: 250, timeout: 90_000 }).toMatchObject({ status: "done" });
  const pending = "select from chasqui.delivery where status in ('queued', 'retrying') limit 1";
  await expect.poll(() => query(app, pending), { timeout: 90_000 }).toEqual([]);
  return read();
}

function expectEachOnce(receiver: Receiver, bodies: string[]) {
  const expected = bodies.flatMap((body) => times(ENDPOINTS, (index) => `/${index + 1} ${body}`));
  expect(receiver.requests.map(({ path, body }) => `${path} ${body}`).sort()).toEqual(expected.sort());
}

test("we published garbage to everyone: after pause, withdraw and resume, only the good events arrive", async () => {
  const app = await installationForTest({ worker: false });
  const receiver = await app.receiver();
  await addEndpoints(app, receiver);
  const application = await connectAs(await publishingRole(app));
  const publishFromSql = (payload: string) =>
    application.query("select chasqui.publish(tenant, 'invoice.paid', $2) from unnest($1::text[]) as tenant", [
      TENANTS,
      payload,
    ]);
  const since = new Date().toISOString();
  await publishToAll(app, { total: null });
  await publishToAll(app, { total: 10 });

  const pause = await app.api.ok("POST", "/v1/pauses", { reason: "Invoices have no total" });
  app.startWorker();
  app.startWorker();
  await publishFromSql('{"total":20}');
  // Nothing waits for these to leave the outbox, nor the resume for the withdrawal to end.
  await publishFromSql('{"total": null}');
  const withdrawal = {
    action: "withdraw",
    filter: { since, until: new Date(Date.now() + 1).toISOString(), q: '"total":null' },
    reason: "No total",
  };
  const preview = await app.api.ok("POST", OPERATIONS, { ...withdrawal, dry_run: true });
  const operation = await operate(app, withdrawal);
  await app.api.ok("DELETE", `/v1/pauses/${pause.id}`);

  expect(preview.total).toBeGreaterThanOrEqual(ENDPOINTS);
  expect(await concluded(app, operation)).toMatchObject({ total: 2 * ENDPOINTS, processed: 2 * ENDPOINTS });
  expectEachOnce(receiver, ['{"total":10}', '{"total":20}']);
});

test("our network was down until the retries ran out: one replay delivers everything once", async () => {
  const app = await installationForTest();
  const receiver = await app.receiver((_request, response) => response.destroy());
  await addEndpoints(app, receiver, { policy: await app.policy({ retry: { delays_seconds: [0] } }) });
  const since = new Date().toISOString();
  await publishToAll(app, { total: 10 });
  const exhausted = "select count(*)::int from chasqui.delivery where reason = 'exhausted'";
  await expect.poll(() => query(app, exhausted), { timeout: 90_000 }).toEqual([{ count: ENDPOINTS }]);
  receiver.requests.length = 0;
  receiver.respondWith(200);
  await publishToAll(app, { total: 20 });

  const filter = { since, unresolved: true };
  const operation = await operate(app, { action: "replay", filter, reason: "Our network was down" });

  expect(await concluded(app, operation)).toMatchObject({ total: ENDPOINTS, processed: ENDPOINTS });
  expectEachOnce(receiver, ['{"total":10}', '{"total":20}']);
  expect((await app.api.ok("GET", "/v1/deliveries?unresolved=true")).data).toEqual([]);
});
