import pg from "pg";
import { expect, test } from "vitest";
import { newId } from "@/lib/platform/ids";
import { claim } from "@/lib/queue/dispatch/claim";
import { enqueue } from "@/lib/queue/publishing/enqueue";
import { settle } from "@/lib/queue/dispatch/settle";
import { startInstallation } from "../support/installation";
import { times } from "../support/scenario";

const BACKLOG = 1000;
/** The most times that a row is looked up on its way from the publish to its result. */
const READS_BY_KEY = 10;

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

/** Runs `work`, and gives how many rows it read from each of the busy tables, or from each of their indexes. */
async function readsDuring(pool: pg.Pool, work: () => Promise<void>, tables = "delivery|event|ready") {
  const totals = `select relname, pg_stat_get_xact_tuples_returned(oid)::int as read from pg_class
    where relnamespace = 'chasqui'::regnamespace and relname ~ '^(${tables})(_|$)' and relname !~ 'policy'
    order by relname`;
  const { rows: before } = await pool.query(totals);
  await work();
  const { rows: after } = await pool.query<{ relname: string; read: number }>(totals);
  return after.map(({ relname, read }, index) => ({ relname, read: read - before[index].read }));
}

test.each([0, 1, 5, 60])("plans made on %i analysed rows still find each row by its key", async (rows) => {
  const app = await startInstallation({ worker: false });
  const pool = new pg.Pool({ connectionString: app.databaseUrl, max: 1 });
  try {
    const endpoint = await app.endpoint("http://127.0.0.1:1/", { max_concurrency: BACKLOG });
    const quiet = await app.endpoint("http://127.0.0.1:1/");
    if (rows > 0) await sendThrough(pool, endpoint, rows);
    await pool.query("vacuum analyze");
    await sendThrough(pool, endpoint, 1);

    await pool.query("begin");
    const ofBacklog = await readsDuring(pool, () => sendThrough(pool, endpoint, BACKLOG));
    const isKey = (relname: string) => relname.endsWith("_pkey");
    const allowed = (relname: string) => (isKey(relname) ? BACKLOG * READS_BY_KEY : BACKLOG / 10);
    expect(ofBacklog.filter(({ relname, read }) => relname !== "ready" && read > allowed(relname))).toEqual([]);

    // A batch as large as its table reads all of the key either way. Only a small one shows a scan of the whole key.
    const ofFew = await readsDuring(pool, () => sendThrough(pool, quiet, 2));
    expect(ofFew.filter(({ read }) => read > BACKLOG / 10)).toEqual([]);

    await pool.query(
      `insert into chasqui.endpoint (id, tenant_id, url, max_concurrency, deleted_at)
       select 'ep_' || n, $1, 'x', 1, now() from generate_series(1, ${BACKLOG}) as n`,
      [quiet.tenant_id],
    );
    const besideDeleted = await readsDuring(pool, () => sendThrough(pool, quiet, 2), "endpoint");
    expect(besideDeleted.filter(({ read }) => read > BACKLOG / 10)).toEqual([]);
  } finally {
    await pool.end();
    await app.close();
  }
});
