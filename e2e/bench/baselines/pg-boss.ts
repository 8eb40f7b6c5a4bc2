import { setTimeout } from "node:timers/promises";
import { knob, load, type Job, type OpenQueue } from "./queue";

const QUEUE = "webhooks";

/** pg-boss keeps its completed jobs, so the job is the stored event and a publish is one insert. */
export const openPgBoss: OpenQueue = async (pool) => {
  const PgBoss = load("pg-boss");
  // Its statements are prepared, which pg-boss does not do by itself.
  const names = new Map<string, string>();
  function executeSql(text: string, values?: unknown[]): Promise<unknown> {
    if (!values?.length) return pool.query(text);
    if (!names.has(text)) names.set(text, `boss_${names.size}`);
    return pool.query({ name: /^\s*insert/i.test(text) ? names.get(text) : undefined, text, values });
  }
  const boss = new PgBoss({ db: { executeSql }, supervise: false, schedule: false });
  await boss.start();
  await boss.createQueue(QUEUE, { retryLimit: 8, retryDelay: 10, retryBackoff: true });
  // Without this, each fetch sorts the whole backlog.
  await pool.query("create index if not exists job_fetch on pgboss.job (name, created_on, id) where state < 'active'");

  async function fetchAndComplete(deliver: (job: Job) => Promise<void>): Promise<void> {
    const batchSize = knob("BATCH", 500);
    for (;;) {
      const jobs: { id: string; data: Job }[] = await boss.fetch(QUEUE, { batchSize, priority: false });
      const results = await Promise.allSettled(jobs.map(({ data }) => deliver(data)));
      const idsOf = (status: string): string[] =>
        jobs.filter((_, index) => results[index]!.status === status).map(({ id }) => id);
      const [delivered, failed] = [idsOf("fulfilled"), idsOf("rejected")];
      if (delivered.length > 0) await boss.complete(QUEUE, delivered);
      if (failed.length > 0) await boss.fail(QUEUE, failed);
      // Its own workers poll twice a second at most.
      if (jobs.length < batchSize) await setTimeout(knob("POLL_MS", 50));
    }
  }

  return {
    add: (job) => boss.send(QUEUE, job),
    addMany: (jobs) => boss.insert(jobs.map((data) => ({ name: QUEUE, data }))),
    async work(deliver) {
      await pool.query("analyze pgboss.job");
      for (let loop = 0; loop < knob("LOOPS", 3); loop++) void fetchAndComplete(deliver);
    },
  };
};
