import { readFile, rm } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Only names the socket's file: the cluster opens no TCP port. */
export const SOCKET_PORT = 5432;

/** A socket's path is limited to about 100 bytes, which a data folder or TMPDIR can exceed. */
export const SOCKET_FOLDER_PREFIX = "/tmp/chasqui-socket-";

interface Postmaster {
  pid: number;
  socketFolder: string;
  ready: boolean;
}

function postmasterFile(folder: string): string {
  return join(folder, "data", "postmaster.pid");
}

/** What the server last wrote about itself. The file stays behind when the server is killed. */
export async function readPostmaster(folder: string): Promise<Postmaster | undefined> {
  const text = await readFile(postmasterFile(folder), "utf8").catch(() => "");
  const [pid, , , , socketFolder, , , status] = text.split("\n");
  return socketFolder ? { pid: Number(pid), socketFolder, ready: status?.trim() === "ready" } : undefined;
}

export function socketUrl(socketFolder: string): string {
  return `postgresql://postgres@localhost:${SOCKET_PORT}/postgres?host=${socketFolder}&sslmode=disable`;
}

function isListening({ socketFolder }: Postmaster): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(join(socketFolder, `.s.PGSQL.${SOCKET_PORT}`));
    socket.on("error", () => resolve(false));
    socket.once("connect", () => socket.end(() => resolve(true)));
  });
}

/**
 * Stops a server that outlived its launcher, and clears what a killed one left. Only the socket is proof of life,
 * because the recorded process id may belong to another program by now.
 */
export async function clearPreviousServer(folder: string, socketFolderInUse: string): Promise<void> {
  const previous = await readPostmaster(folder);
  if (previous && (await isListening(previous))) {
    process.kill(previous.pid, "SIGINT");
    while (await isListening(previous)) await sleep(50);
  }
  // Safe without the file: PostgreSQL also refuses to start while an old process holds this folder's shared memory.
  await rm(postmasterFile(folder), { force: true });
  if (!previous || previous.socketFolder === socketFolderInUse) return;
  if (/^\w+$/.test(previous.socketFolder.replace(SOCKET_FOLDER_PREFIX, ""))) {
    await rm(previous.socketFolder, { recursive: true, force: true });
  }
}
