import { afterAll, expect, test, vi } from "vitest";
import { createTestDatabase } from "@/e2e/support/database";
import { attemptsOf, deliveryOnce, EVENTS, newTenant, POLICIES, useInstallation } from "@/e2e/support/scenario";
import { withClient } from "@/lib/platform/database/with-client";

vi.stubEnv("TZ", "America/Caracas");
const database = await createTestDatabase();
afterAll(() => database.drop());
await withClient(database.url, (client) =>
  client.query(`alter database ${client.database} set timezone = 'America/Caracas';
                alter database ${client.database} set datestyle = 'SQL, DMY'`),
);
const app = await useInstallation({ env: { DATABASE_URL: database.url } });

test("with the database and the process in Caracas, times and schedules are as in UTC", async () => {
  expect(new Date("2020-01-01T00:00:00Z").getTimezoneOffset()).toBe(240);
  const start = Date.now() - 1;
  const receiver = await app.receiver(500);
  const endpoint = await app.endpoint(receiver.url, {
    policy: await app.policy({ retry: { delays_seconds: [0.05, 3600] }, jitter: 0 }),
  });
  const event = await app.publish(endpoint.tenant_id);
  const delivery = await deliveryOnce(app, event, { status: "retrying", attempts: 2 });
  const instants = [
    endpoint.created_at,
    endpoint.active_since,
    event.occurred_at,
    delivery.created_at,
    delivery.last_attempt_at,
    (await attemptsOf(app, event))[0].started_at,
    (await app.api.ok("GET", `/v1/tenants/${endpoint.tenant_id}`)).created_at,
    (await app.api.ok("GET", `${POLICIES}/${endpoint.policy}`)).created_at,
    new Date(Date.parse(delivery.next_retry_at) - 3_600_000).toISOString(),
  ];
  for (const instant of instants) {
    expect(instant).toMatch(/Z$/);
    expect(Date.parse(instant)).toBeGreaterThanOrEqual(start);
    expect(Date.parse(instant)).toBeLessThanOrEqual(Date.now());
  }
});

test.each([
  ["2020-02-03T20:00:00.123-04:00", "2020-02-04T00:00:00.123Z"],
  ["2020-02-03 00:00:00.123456+05:30", "2020-02-02T18:30:00.123Z"],
  ["1880-02-03T00:00:00Z", "1880-02-03T00:00:00.000Z"],
  ["0001-02-03T00:00:00Z", "0001-02-03T00:00:00.000Z"],
])("an event at %s is read back, repeated and found at %s", async (occurred_at, instant) => {
  const tenant = newTenant();
  const publish = () => app.publish(tenant, { occurred_at }, { "idempotency-key": "a" });
  expect([await publish(), await publish()]).toMatchObject([{ occurred_at: instant }, { occurred_at: instant }]);
  const range = `since=${instant}&until=${new Date(Date.parse(instant) + 1).toISOString()}`;
  expect(await app.api.all(`${EVENTS}?tenant_id=${tenant}&${range}`)).toMatchObject([{ occurred_at: instant }]);
});
