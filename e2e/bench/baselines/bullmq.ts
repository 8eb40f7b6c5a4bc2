import { knob, load, STORE_EVENT, storeEvents, type Job, type OpenQueue } from "./queue";

export const openBullMq: OpenQueue = async (pool) => {
  const { Queue, Worker } = load("bullmq");
  const connection = { path: process.env.REDIS_SOCKET, maxRetriesPerRequest: null };
  // The log is in PostgreSQL, so Redis need keep neither finished jobs nor a long stream of events.
  const queue = new Queue("webhooks", {
    connection,
    defaultJobOptions: { attempts: 8, backoff: { type: "exponential", delay: 10_000 }, removeOnComplete: true },
    streams: { events: { maxLen: 100 } },
  });
  await queue.waitUntilReady();
  return {
    add: (job) =>
      Promise.all([
        pool.query({ name: "store", text: STORE_EVENT, values: [job.id, job.tenant_id, job.type, job.payload] }),
        queue.add("deliver", job),
      ]),
    addMany: (jobs) =>
      Promise.all([storeEvents(pool, jobs), queue.addBulk(jobs.map((data) => ({ name: "deliver", data })))]),
    async work(deliver) {
      const concurrency = knob("CONCURRENCY", 1000);
      await new Worker("webhooks", ({ data }: { data: Job }) => deliver(data), {
        connection,
        concurrency,
      }).waitUntilReady();
    },
  };
};
