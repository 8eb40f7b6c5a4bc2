import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { clearPreviousServer, readPostmaster, SOCKET_PORT } from "./postmaster-file";
import { type PreparedCluster, type RunningProgram, spawnProgram } from "./spawn-program";

/** How long the backends of a killed server get to notice and let go of its shared memory. */
const OLD_BACKENDS_MS = 30_000;

/**
 * A shell waits on a pipe from this process. If the pipe closes without a line, this process was killed, and the
 * server is told to stop once its last client has left.
 */
function stopWhenOrphaned({ child, exited }: RunningProgram): void {
  const watchdog = spawn("/bin/sh", ["-c", 'read -r line || kill -TERM "$0"', String(child.pid)], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  watchdog.stdin.on("error", () => undefined);
  void exited.then(() => watchdog.stdin.end("\n"));
}

async function becomesReady({ child }: RunningProgram, folder: string): Promise<boolean> {
  while (child.exitCode === null && child.signalCode === null) {
    const postmaster = await readPostmaster(folder);
    if (postmaster?.ready && postmaster.pid === child.pid) return true;
    await sleep(25);
  }
  return false;
}

/** Resolves once PostgreSQL accepts connections, however long its crash recovery takes. */
export async function startServer(
  prepared: PreparedCluster,
  socketFolder: string,
  overrides: Record<string, string>,
): Promise<RunningProgram> {
  const settings = { ...overrides, listen_addresses: "", unix_socket_directories: socketFolder, port: SOCKET_PORT };
  const args = Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  await clearPreviousServer(prepared.folder, socketFolder);
  const deadline = Date.now() + OLD_BACKENDS_MS;
  for (;;) {
    const server = spawnProgram(prepared, "postgres", "data", args);
    stopWhenOrphaned(server);
    if (await becomesReady(server, prepared.folder)) return server;
    const output = server.output();
    if (!output.includes("pre-existing shared memory block") || Date.now() > deadline) {
      throw new Error(`The private database did not start:\n${output}`);
    }
    await sleep(250);
  }
}
