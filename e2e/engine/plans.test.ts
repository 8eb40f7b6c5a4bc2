import pg from "pg";
import { expect, test } from "vitest";
import { newId } from "@/lib/platform/ids";
import { claim } from "@/lib/queue/dispatch/claim";
import { enqueue } from "@/lib/queue/publishing/enqueue";
import { settle } from "@/lib/queue/dispatch/settle";
import { startInstallation } from "../support/installation";
import { times } from "../support/scenario";

const BACKLOG = 1000;

async function sendThrough(pool: pg.Pool, endpoint: { id: string; tenant_id: string }, count: number) {
  const event = {
    tenantId: endpoint.tenant_id,
    type: "a",
    channels: [],
    occurredAt: null,
    payload: "{}",
    payloadBytes: 2,
  };
  const events = times(count, () => ({ ...event, id: newId("evt") }));
  await enqueue(pool, events, { apiKeyIds: [], idempotencyKeys: [] });
  const ask = { turn: 1, endpoint_id: endpoint.id, cursor: 0, count, in_flight: 0, revision: null, byte_allowance: 0 };
  const { rows } = await claim(pool, [ask]);
  const result = { number: 1, status: "acknowledged", url: "x", started_at: new Date().toISOString() } as const;
  const armed = rows.filter((row) => row.verdict === "armed");
  expect(armed).toHaveLength(count);
  await settle(
    pool,
    armed.map(({ delivery_id }) => ({ ...result, delivery_id })),
    [],
  );
}

test.each([0, 1, 5, 60])("plans made on %i analysed rows still find each row by its key", async (rows) => {
  const app = await startInstallation({ worker: false });
  const pool = new pg.Pool({ connectionString: app.databaseUrl, max: 1 });
  try {
    const endpoint = await app.endpoint("http://127.0.0.1:1/", { max_concurrency: BACKLOG });
    if (rows > 0) await sendThrough(pool, endpoint, rows);
    await pool.query("vacuum analyze");
    await sendThrough(pool, endpoint, 1);

    await pool.query("begin");
    await sendThrough(pool, endpoint, BACKLOG);
    const { rows: scans } = await pool.query(
      `select relname, pg_stat_get_xact_tuples_returned(oid)::int as read
       from pg_class where relnamespace = 'chasqui'::regnamespace and relname ~ '^(delivery|event|ready)(_|$)'
         and relname !~ 'policy|_pkey$'`,
    );
    expect(scans.filter(({ relname, read }) => relname !== "ready" && read > BACKLOG / 10)).toEqual([]);
  } finally {
    await pool.end();
    await app.close();
  }
});
