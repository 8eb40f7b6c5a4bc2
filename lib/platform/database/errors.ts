import type { Outage } from "@/lib/contracts/common/problems";

const DEADLOCK = "40P01";
const LOCK_TIMEOUT = "55P03";
export const NOT_PERMITTED = "42501";
export const READ_ONLY = "25006";
export const CANNOT_CONNECT = "08001";
export const STARTING_OR_STOPPING = "57P03";

/** The first that matches an error's code. */
const OUTAGE_CODES: [Outage, RegExp][] = [
  ["database_read_only", /^25006$/],
  ["database_disk_full", /^53100$/],
  // A limit on the time of a statement (or its cancellation), a wait for a lock, a pause in a transaction, a whole
  // transaction, or one of Prisma's; and a standby that had to break off a query to keep up.
  ["database_timeout", /^(?:57014|55P03|25P03|25P04|P2028|40001)$/],
  // The classes for connections, logins, resources and shutdowns; a missing database; a socket's errors.
  ["database_away", /^(?:08...|28...|53...|57P0.|3D000|E(?!RR_)[A-Z_]+)$/],
];
/** What Prisma's adapter makes of a socket's errors. */
const UNAVAILABLE_KIND = /^(?:DatabaseNotReachable|ConnectionClosed|SocketTimeout|TlsConnectionError)$/;
/** pg gives these no code. */
const UNAVAILABLE_MESSAGE =
  /^(?:Connection terminated|timeout exceeded when trying to connect|Client .* is not queryable)/;

interface AdapterFailure {
  kind?: string;
  originalCode?: string;
}

/** Prisma wraps its adapter's error in one of its own, whose code differs for raw queries. A failed commit is not wrapped. */
function adapterFailureIn(error: Error): AdapterFailure | undefined {
  const inner = (error as { meta?: { driverAdapterError?: Error } }).meta?.driverAdapterError ?? error;
  return inner.name === "DriverAdapterError" ? (inner.cause as AdapterFailure) : undefined;
}

/** PostgreSQL's code, whether the query went through pg or Prisma. Failing that, the error's own. */
export function errorCode(error: unknown): string {
  if (!(error instanceof Error)) return "";
  return adapterFailureIn(error)?.originalCode ?? ("code" in error ? String(error.code) : "");
}

export function isDeadlock(error: unknown): boolean {
  return errorCode(error) === DEADLOCK;
}

export function isLockTimeout(error: unknown): boolean {
  return errorCode(error) === LOCK_TIMEOUT;
}

/** Why the database failed a statement that may well work later. Null if the fault is the statement's own. */
export function outageOf(error: unknown): Outage | null {
  if (!(error instanceof Error)) return null;
  const code = errorCode(error);
  const [outage] = OUTAGE_CODES.find(([, codes]) => codes.test(code)) ?? [];
  const lost = UNAVAILABLE_KIND.test(adapterFailureIn(error)?.kind ?? "") || UNAVAILABLE_MESSAGE.test(error.message);
  return outage ?? (lost ? "database_away" : null);
}

export function isDatabaseUnavailable(error: unknown): boolean {
  return outageOf(error) !== null;
}
