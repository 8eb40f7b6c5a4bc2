import { knob, load, STORE_EVENT, storeEvents, type OpenQueue } from "./queue";

export const openGraphileWorker: OpenQueue = async (pool) => {
  const { Logger, run, runMigrations } = load("graphile-worker");
  const options = { pgPool: pool, logger: new Logger(() => () => undefined), noHandleSignals: true };
  await runMigrations(options);
  return {
    add: (job) =>
      pool.query({
        name: "publish",
        text: `with stored as (${STORE_EVENT}) select from graphile_worker.add_job('deliver', $5::json)`,
        values: [job.id, job.tenant_id, job.type, job.payload, JSON.stringify(job)],
      }),
    async addMany(jobs) {
      await storeEvents(pool, jobs);
      await pool.query(
        `select count(*) from graphile_worker.add_jobs(array(
           select json_populate_record(null::graphile_worker.job_spec, spec) from json_array_elements($1) as spec))`,
        [JSON.stringify(jobs.map((payload) => ({ identifier: "deliver", payload })))],
      );
    },
    async work(deliver) {
      await pool.query("analyze");
      await run({ ...options, concurrency: knob("CONCURRENCY", 300), taskList: { deliver } });
    },
  };
};
