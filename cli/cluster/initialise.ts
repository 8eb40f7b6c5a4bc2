import { appendFile, rename, rm } from "node:fs/promises";
import { totalmem } from "node:os";
import { join } from "node:path";
import { type PreparedCluster, spawnProgram } from "./spawn-program";

const MEMORY_MB = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;
/** An eighth, since the web server and the worker share the machine. */
const SHARED_BUFFERS_MB = Math.round(Math.min(Math.max(MEMORY_MB / 8, 128), 2048));

/** Written once into postgresql.conf, where an operator can change it. */
const TUNING = `
# Chasqui: a queue writes a lot and leaves many dead rows.
max_connections = 200
shared_buffers = ${SHARED_BUFFERS_MB}MB
wal_buffers = 16MB
max_wal_size = 4GB
checkpoint_timeout = 15min
autovacuum_naptime = 5s
autovacuum_vacuum_cost_limit = 2000
autovacuum_vacuum_scale_factor = 0.05
random_page_cost = 1.1
jit = off
timezone = 'UTC'
log_timezone = 'UTC'
log_checkpoints = off
# The detail of an error can quote a row.
log_error_verbosity = terse
`;

/** Builds the data directory under another name, so that an interrupted first start leaves nothing half made. */
export async function initialise(prepared: PreparedCluster, durable: boolean): Promise<void> {
  const draft = join(prepared.folder, "data.new");
  await rm(draft, { recursive: true, force: true });
  const initdb = spawnProgram(prepared, "initdb", "data.new", [
    "--username=postgres",
    "--encoding=UTF8",
    "--locale=C",
    `--lc-ctype=${process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8"}`,
    // Whoever can open the socket's folder, which is private, is the owner.
    "--auth-local=trust",
    "--auth-host=reject",
    ...(durable ? [] : ["--no-sync"]),
  ]);
  await initdb.exited;
  if (initdb.child.exitCode !== 0) throw new Error(`Could not create the private database:\n${initdb.output()}`);
  await appendFile(join(draft, "postgresql.conf"), TUNING, { flush: true });
  await rename(draft, join(prepared.folder, "data"));
}
