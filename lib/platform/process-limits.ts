import { totalmem } from "node:os";

export const MOST_SOCKETS = 10_000;
/** For the database, the logs, name look-ups and Node's own. */
const OTHER_FILES = 200;
/** Twice what a request in flight takes over TLS, which leaves as much again for the rest of the process. */
const MEMORY_PER_SOCKET = 256 * 1024;

interface Report {
  userLimits?: { open_files: { soft: number | "unlimited" } };
}

function readOpenFileLimit(): number {
  // A report would otherwise look up the name of every open socket's peer.
  Object.assign(process.report, { excludeNetwork: true });
  const limit = (process.report.getReport() as Report).userLimits?.open_files.soft;
  return typeof limit === "number" ? limit : Infinity;
}

export function socketsWithin(openFiles: number, memoryBytes: number): number {
  return Math.floor(
    Math.min(Math.max(openFiles - OTHER_FILES, openFiles / 2), memoryBytes / MEMORY_PER_SOCKET, MOST_SOCKETS),
  );
}

let sockets: number | undefined;

/** How many connections to receivers this process can hold, within its limits on files and memory. */
export function affordableSockets(): number {
  return (sockets ??= socketsWithin(
    readOpenFileLimit(),
    Math.min(process.constrainedMemory() || Infinity, totalmem()),
  ));
}
