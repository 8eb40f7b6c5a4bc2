import { randomUUID } from "node:crypto";
import { type Cluster, type ClusterOptions, startTemporaryCluster } from "@/cli/cluster/cluster";
import { migrate } from "@/lib/platform/database/migrate";
import { withClient } from "@/lib/platform/database/with-client";

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

const TEMPLATE = "migrated_template";

async function createDatabase(clusterUrl: string, name: string, options: string): Promise<TestDatabase> {
  const run = async (sql: string): Promise<void> => void (await withClient(clusterUrl, (client) => client.query(sql)));
  await run(`CREATE DATABASE ${name} ${options}`);
  const url = new URL(clusterUrl);
  url.pathname = name;
  return { url: url.href, drop: () => run(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`) };
}

/**
 * Starts a throw-away cluster with a migrated template, for `createTestDatabase` in this process and its children.
 * It does not fsync unless `durable` is set, as a benchmark must.
 */
export async function startTestCluster(options?: ClusterOptions): Promise<Cluster> {
  const cluster = await startTemporaryCluster({ durable: false, ...options });
  try {
    await migrate((await createDatabase(cluster.url, TEMPLATE, "")).url);
  } catch (error) {
    await cluster.stop();
    throw error;
  }
  process.env.TEST_CLUSTER_URL = cluster.url;
  return cluster;
}

/** A database with nothing in it. `options` are those of CREATE DATABASE. */
export function createEmptyDatabase(options = ""): Promise<TestDatabase> {
  const clusterUrl = process.env.TEST_CLUSTER_URL;
  if (!clusterUrl) throw new Error("No test cluster is running: put this test under e2e/, or call startTestCluster.");
  return createDatabase(clusterUrl, `test_${randomUUID().replaceAll("-", "")}`, options);
}

/** A migrated database of the caller's own. */
export function createTestDatabase(): Promise<TestDatabase> {
  return createEmptyDatabase(`TEMPLATE ${TEMPLATE}`);
}
