import { createRequire } from "node:module";
import { join } from "node:path";
import type pg from "pg";
import { projectRoot } from "@/lib/platform/project-root.mjs";

export const BASELINES_FOLDER = join(projectRoot, "e2e/bench/baselines");

/** The baselines' packages are installed in their own folder, not with the product's. */
export const load = createRequire(join(BASELINES_FOLDER, "package.json"));

/** One event on its way to one endpoint. It carries the payload, so that a worker reads nothing else. */
export interface Job {
  id: string;
  tenant_id: string;
  type: string;
  endpoint_id: string;
  payload: string;
}

export interface Queue {
  /** Resolves once the event is stored in PostgreSQL and its job is queued. */
  add(job: Job): Promise<unknown>;
  /** Only for building a backlog, which is not timed. */
  addMany(jobs: Job[]): Promise<unknown>;
  /** `deliver` signs, sends and records the attempt. */
  work(deliver: (job: Job) => Promise<void>): Promise<void>;
}

export type OpenQueue = (pool: pg.Pool) => Promise<Queue>;

/** A tuning knob, which `BASELINE_<name>` overrides, for checking that the default is the best. */
export function knob(name: string, best: number): number {
  return Number(process.env[`BASELINE_${name}`] ?? best);
}

export const STORE_EVENT = "insert into event (id, tenant_id, type, payload) values ($1, $2, $3, $4)";

export function storeEvents(pool: pg.Pool, jobs: Job[]): Promise<unknown> {
  return pool.query(
    `insert into event (id, tenant_id, type, payload)
     select id, tenant_id, type, payload from json_populate_recordset(null::event, $1)`,
    [JSON.stringify(jobs)],
  );
}
