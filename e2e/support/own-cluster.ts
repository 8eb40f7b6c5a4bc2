import { appendFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { handOver } from "@/cli/cluster/account";
import { prepareCluster } from "@/cli/cluster/cluster";
import { spawnProgram, type RunningProgram } from "@/cli/cluster/spawn-program";
import { freePort } from "./processes";

/** A server on a loopback port, for tests that change what the shared cluster must keep. */
export interface OwnCluster {
  port: number;
  /** Holds its socket, and its `data` folder. */
  folder: string;
  /** Where PostgreSQL's programs are. */
  programs: string;
  /** By the socket, as the superuser. */
  url: string;
  /** Stops it, writes these files into its data folder, and starts it again. */
  restartWith(files: Record<string, string>): Promise<void>;
  close(): Promise<void>;
}

export async function startOwnCluster(files: Record<string, string> = {}): Promise<OwnCluster> {
  const folder = await mkdtemp(join(tmpdir(), "chasqui-own-"));
  const prepared = await prepareCluster(folder, { durable: false });
  const port = await freePort();
  await appendFile(
    join(folder, "data", "postgresql.conf"),
    `listen_addresses = '127.0.0.1'\nport = ${port}\nunix_socket_directories = '${folder}'\nfsync = off\nshared_buffers = 16MB\n`,
  );
  let server: RunningProgram | undefined;

  async function stop(): Promise<void> {
    server?.child.kill("SIGINT");
    await server?.exited;
  }

  async function restartWith(written: Record<string, string>): Promise<void> {
    await stop();
    for (const [name, text] of Object.entries(written)) {
      await writeFile(join(folder, "data", name), text, { mode: 0o600 });
      handOver(join(folder, "data", name), prepared.account);
    }
    const started = (server = spawnProgram(prepared, "postgres", "data", []));
    await vi.waitFor(() => expect(started.output()).toMatch(/ready to accept/), { timeout: 30_000 });
  }

  await restartWith(files);
  return {
    port,
    folder,
    programs: prepared.programs,
    url: `postgresql://postgres@localhost:${port}/postgres?host=${folder}`,
    restartWith,
    async close() {
      await stop();
      await rm(folder, { recursive: true });
    },
  };
}
