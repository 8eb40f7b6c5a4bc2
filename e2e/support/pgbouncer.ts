import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { findPgBouncer } from "@/checks/pgbouncer";
import { accountFor, handOver } from "@/cli/cluster/account";
import { type ChasquiProcess, freePort, spawnProcess } from "./processes";

export interface PgBouncer {
  url: string;
  output(): string;
  kill(): Promise<void>;
  /** After `kill`, on the same port. */
  start(): Promise<void>;
  close(): Promise<void>;
}

/** Settings under which a client seldom gets the server connection that it had before. */
export const IN_TURN = { server_round_robin: 1 };

/** The real PgBouncer in transaction mode, in front of one database. `settings` go in its `[pgbouncer]` section. */
export async function startPgBouncer(
  databaseUrl: string,
  settings: Record<string, string | number>,
): Promise<PgBouncer> {
  const program = await findPgBouncer("no");
  const { host, port, user, database } = new pg.Client(databaseUrl);
  const folder = await mkdtemp(join(tmpdir(), "chasqui-pgbouncer-"));
  const file = join(folder, "pgbouncer.ini");
  const listenPort = await freePort();
  const own = { listen_addr: "127.0.0.1", listen_port: listenPort, unix_socket_dir: "", auth_type: "any" };
  const lines = [
    "[databases]",
    `pooled = host=${host} port=${port} user=${user} dbname=${database}`,
    "[pgbouncer]",
    ...Object.entries({ ...own, pool_mode: "transaction", ...settings }).map(([name, value]) => `${name} = ${value}`),
  ];
  await writeFile(file, `${lines.join("\n")}\n`);
  // Like PostgreSQL, it refuses to run as root.
  const account = accountFor(folder);
  for (const path of [folder, file]) handOver(path, account);

  let running: ChasquiProcess;
  const pooler: PgBouncer = {
    url: `postgresql://${user}@127.0.0.1:${listenPort}/pooled`,
    output: () => running.output(),
    kill: async () => void (await running.stop("SIGKILL")),
    async start() {
      running = spawnProcess(program, [file], {}, { ...account, cwd: folder });
      await running.waitForOutput(/process up/);
    },
    async close() {
      await pooler.kill();
      await rm(folder, { recursive: true });
    },
  };
  await pooler.start();
  return pooler;
}
