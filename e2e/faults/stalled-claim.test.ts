import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { query, untilDelivered, useInstallation } from "@/e2e/support/scenario";
import { claim } from "@/lib/queue/dispatch/claim";

const app = await useInstallation({ worker: false });

test("a worker that freezes while it reads a large claim does not keep it from the others", async () => {
  const receiver = await app.receiver();
  const { id, tenant_id } = await app.endpoint(receiver.url);
  // Together they are more than a socket holds.
  const count = 20;
  for (let n = 0; n < count; n++) await app.publish(tenant_id, { payload: { text: "x".repeat(60_000) } });

  const frozen = new pg.Pool({ connectionString: app.databaseUrl });
  onTestFinished(() => frozen.end());
  const acquired = new Promise<pg.PoolClient>((resolve) => frozen.once("acquire", resolve));
  const ask = { turn: 1, endpoint_id: id, cursor: 0, count, in_flight: 0, revision: null, byte_allowance: 2 ** 21 };
  const claimed = claim(frozen, [ask]);
  const socket = (await acquired).connection.stream.pause();
  try {
    const stalled = "select from pg_stat_activity where datname = current_database() and wait_event = 'ClientWrite'";
    await expect.poll(() => query(app, stalled)).toHaveLength(1);
    app.startWorker({ CHASQUI_TEST_TIMING: JSON.stringify({ sweepMs: 1000 }) });
    await untilDelivered(app, tenant_id, count);
  } finally {
    socket.resume();
  }
  await expect(claimed).rejects.toThrow(/terminat/i);
  expect(receiver.requests).toHaveLength(count);
});
