import { afterAll, expect, test } from "vitest";
import { newSubject } from "@/e2e/lifecycle/steps";
import { createTestDatabase } from "@/e2e/support/database";
import { startDatabaseLink } from "@/e2e/support/database-link";
import { startPgBouncer } from "@/e2e/support/pgbouncer";
import {
  ENDPOINTS,
  eventIdsAt,
  EVENTS,
  holdingReceiver,
  newKey,
  refusal,
  sampleEvent,
  useInstallation,
} from "@/e2e/support/scenario";
import { migrate } from "@/lib/platform/database/migrate";

const database = await createTestDatabase();
const link = await startDatabaseLink(database.url);
const pooler = await startPgBouncer(link.url, { default_pool_size: 3, server_login_retry: 1, query_wait_timeout: 2 });
afterAll(async () => {
  await pooler.close();
  await link.cut();
  await database.drop();
});
const app = await useInstallation({ env: { DATABASE_URL: pooler.url, CHASQUI_DIRECT_DATABASE_URL: link.url } });

test.each([
  ["PgBouncer is down", pooler.kill, pooler.start],
  ["PgBouncer has lost its database", link.cut, link.restore],
])("while %s every call is 503, and afterwards nothing is lost or repeated", async (_, fail, mend) => {
  const receiver = await holdingReceiver(app);
  const subject = await newSubject(app, receiver);
  const [anonymous, reader, tenant] = [app.as(undefined), await newKey(app, "read"), subject.endpoint.tenant_id];
  const before = await subject.publish();
  await receiver.waitForRequests(1);

  await fail();
  receiver.release();
  // The first calls are on connections that were open before, and the second on new ones.
  for (const round of ["first", "second"]) {
    const answers = await Promise.all([
      app.api.send("POST", EVENTS, sampleEvent(tenant)),
      app.api.send("POST", ENDPOINTS, { tenant_id: tenant, url: receiver.url }),
      app.api.send("GET", "/v1/deliveries"),
      app.api.send("GET", ENDPOINTS),
      reader.send("GET", EVENTS),
      anonymous.send("POST", "/api/auth/sign-in/email", { email: "ops@example.com", password: "a" }),
      anonymous.send("GET", "/readyz"),
    ]);
    expect.soft(answers.map(refusal), round).toEqual(answers.map(() => [503, "unavailable"]));
  }
  await expect(migrate(pooler.url)).rejects.toThrow(`Cannot connect to PostgreSQL at ${new URL(pooler.url).host}`);

  await mend();
  await expect.poll(async () => (await anonymous.send("GET", "/readyz")).status).toBe(200);
  const after = await subject.publish();
  await subject.drained();
  expect(eventIdsAt(receiver)).toEqual([before.id, after.id]);
});
