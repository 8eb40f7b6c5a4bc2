const DEADLOCK = "40P01";

/**
 * SQLSTATE classes for connections, logins, resources and shutdowns; a missing database; a read-only standby; too long a
 * wait for a lock or inside a transaction; socket errors; Prisma's limit on a transaction's time.
 */
const UNAVAILABLE_CODE = /^(?:08...|28...|53...|57P0.|3D000|25006|55P03|25P03|E(?!RR_)[A-Z_]+|P2028)$/;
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

export function isDatabaseUnavailable(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return (
    UNAVAILABLE_CODE.test(errorCode(error)) ||
    UNAVAILABLE_KIND.test(adapterFailureIn(error)?.kind ?? "") ||
    UNAVAILABLE_MESSAGE.test(error.message)
  );
}
