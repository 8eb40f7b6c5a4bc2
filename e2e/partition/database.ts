import { randomUUID } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Cluster, prepareCluster } from "@/cli/cluster/cluster";
import { spawnProgram } from "@/cli/cluster/spawn-program";
import { withClient } from "@/lib/platform/database/with-client";
import { freePort } from "../support/processes";
import { until } from "../support/until";
import { DATABASE_ADDRESS, RANGE } from "./network";

/**
 * A throw-away PostgreSQL on TCP, which the private cluster never opens. A relay would not do: what the server does
 * about a client that has gone silent is part of the test.
 */
export async function startNetworkedCluster(): Promise<Cluster> {
  const folder = await mkdtemp(join(tmpdir(), "chasqui-partition-"));
  const prepared = await prepareCluster(folder, { install: "ask", durable: false });
  const password = randomUUID();
  await writeFile(join(folder, "data", "pg_hba.conf"), `local all all trust\nhost all all ${RANGE} scram-sha-256\n`);
  const port = await freePort();
  const server = spawnProgram(prepared, "postgres", "data", ["-h", DATABASE_ADDRESS, "-p", `${port}`, "-k", folder]);
  async function stop(): Promise<void> {
    server.child.kill("SIGQUIT");
    await server.exited;
    await rm(folder, { recursive: true });
  }
  try {
    await until("PostgreSQL to start", () => server.output().includes("ready to accept connections"));
    await withClient(`postgresql://postgres@localhost:${port}/postgres?host=${folder}`, (client) =>
      client.query(`alter role postgres password '${password}'`),
    );
  } catch (error) {
    console.error(server.output());
    await stop();
    throw error;
  }
  return { url: `postgresql://postgres:${password}@${DATABASE_ADDRESS}:${port}/postgres`, stop };
}
