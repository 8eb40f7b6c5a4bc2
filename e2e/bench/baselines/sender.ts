import type pg from "pg";
import { Client } from "undici";
import { Batcher } from "@/lib/platform/batcher";
import { post } from "../post";
import { standardHeaders } from "../workload";
import type { Job } from "./queue";

interface Recording {
  attempt: object;
  done(): void;
}

/** Signs and sends a job as cheaply as the no-storage loop does, and gives the answer's status. */
export async function createPoster(pool: pg.Pool): Promise<(job: Job) => Promise<number>> {
  const { rows } = await pool.query<{ id: string; url: string; secret: Buffer }>("select * from endpoint");
  const endpoints = new Map(rows.map(({ id, url, secret }) => [id, { url: new URL(url), secret }]));
  const idle = new Map(rows.map(({ url }) => [new URL(url).origin, [] as Client[]]));
  return async ({ id, endpoint_id, payload }) => {
    const { url, secret } = endpoints.get(endpoint_id)!;
    const body = Buffer.from(payload);
    const clients = idle.get(url.origin)!;
    const client = clients.pop() ?? new Client(url.origin);
    const status = await post(client, url.pathname, standardHeaders(id, secret, body), body);
    clients.push(client);
    return status;
  };
}

/** Sends a job, and records its attempt in a batch with others. */
export async function createSender(pool: pg.Pool): Promise<(job: Job) => Promise<void>> {
  const send = await createPoster(pool);
  const recorder = new Batcher<Recording>({
    capacity: 1000,
    async run(batch) {
      await pool.query({
        name: "record",
        text: "insert into attempt select * from json_populate_recordset(null::attempt, $1)",
        values: [JSON.stringify(batch.map(({ attempt }) => attempt))],
      });
      for (const { done } of batch) done();
    },
  });

  return async (job) => {
    const { id, endpoint_id } = job;
    const started = Date.now();
    const status = await send(job);
    const attempt = {
      event_id: id,
      endpoint_id,
      status,
      started_at: new Date(started),
      duration_ms: Date.now() - started,
    };
    await new Promise<void>((done) => recorder.add({ attempt, done }));
    if (status >= 300) throw new Error(`The receiver answered ${status}`);
  };
}
