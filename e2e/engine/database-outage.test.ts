import { afterAll, expect, test } from "vitest";
import { createTestDatabase } from "@/e2e/support/database";
import { startDatabaseLink } from "@/e2e/support/database-link";
import {
  ENDPOINTS,
  eventIdsAt,
  EVENTS,
  holdingReceiver,
  newKey,
  refusal,
  sampleEvent,
  times,
  untilDelivered,
  useInstallation,
} from "@/e2e/support/scenario";
import { expireLeases } from "@/e2e/support/time-travel";
import { withClient } from "@/lib/platform/database/with-client";

const database = await createTestDatabase();
const link = await startDatabaseLink(database.url);
afterAll(() => link.cut().then(() => database.drop()));
const app = await useInstallation({ env: { DATABASE_URL: link.url } });

test("while the database is away every call is 503 with Retry-After, and afterwards all goes on", async () => {
  const receiver = await holdingReceiver(app);
  const endpoint = await app.endpoint(receiver.url);
  const [anonymous, reader, tenant] = [app.as(undefined), await newKey(app, "read"), endpoint.tenant_id];
  const before = await app.publish(tenant);
  await receiver.waitForRequests(1);

  await link.cut();
  receiver.release();
  const calls = {
    publish: () => app.api.send("POST", EVENTS, sampleEvent(tenant)),
    "publish with a key": () => app.api.send("POST", EVENTS, sampleEvent(tenant), { "idempotency-key": "a" }),
    "create an endpoint": () => app.api.send("POST", ENDPOINTS, { tenant_id: tenant, url: receiver.url }),
    "list deliveries": () => app.api.send("GET", "/v1/deliveries"),
    "list tenants": () => app.api.send("GET", "/v1/tenants"),
    "look up a key": () => reader.send("GET", EVENTS),
    "sign in": () => anonymous.send("POST", "/api/auth/sign-in/email", { email: "ops@example.com", password: "a" }),
    readiness: () => anonymous.send("GET", "/readyz"),
  };
  for (const [name, call] of Object.entries(calls)) {
    const answer = await call();
    expect.soft(refusal(answer), name).toEqual([503, "unavailable"]);
    expect.soft(Number(answer.headers.get("retry-after")), name).toBeGreaterThan(0);
  }
  expect((await anonymous.send("GET", "/healthz")).status).toBe(200);

  await link.restore();
  await expect.poll(async () => (await calls.readiness()).status).toBe(200);
  const after = await app.publish(tenant, {}, { "idempotency-key": "a" });
  await untilDelivered(app, tenant, 2);
  expect(eventIdsAt(receiver)).toEqual([before.id, after.id]);
});

test("connections that the database ends under load give 503, and nothing accepted is lost", async () => {
  const receiver = await app.receiver();
  const { tenant_id } = await app.endpoint(receiver.url);
  const statuses = new Set<number>();
  const accepted: string[] = [];
  const work = async (n: number) => {
    for (let round = 0; round < 12; round += 1) {
      const calls = [
        () => app.api.send("POST", EVENTS, sampleEvent(tenant_id)),
        () => app.api.send("GET", "/v1/deliveries?limit=1"),
        () => app.api.send("PUT", `/v1/tenants/${tenant_id}`, { name: `Name ${round}` }),
        () => app.api.send("GET", ENDPOINTS),
      ];
      const { status, body } = await calls[n % calls.length]!();
      statuses.add(status);
      if (status === 202) accepted.push(body.id);
      if (n === 0 && round % 3 === 1) await endConnections();
    }
  };
  await Promise.all(times(8, work));
  expect(
    [...statuses].filter((status) => ![200, 202, 503].includes(status)),
    app.logs.join(""),
  ).toEqual([]);
  // A claim whose answer was lost waits for its lease to run out.
  await expect.poll(() => expireLeases(app).then(() => eventIdsAt(receiver))).toEqual(expect.arrayContaining(accepted));
});

function endConnections() {
  return withClient(database.url, (client) =>
    client.query(`select pg_terminate_backend(pid) from pg_stat_activity
                  where datname = current_database() and pid <> pg_backend_pid()`),
  );
}
