export const UNIQUE_VIOLATION = "23505";
const DEADLOCK = "40P01";

export function errorCode(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** Prisma has a code of its own for a model's query, and quotes PostgreSQL's for a raw one. */
export function isDeadlock(error: unknown): boolean {
  return [DEADLOCK, "P2034"].includes(errorCode(error)) || (error instanceof Error && error.message.includes(DEADLOCK));
}

/**
 * SQLSTATE classes for connections, resources and shutdowns; a read-only standby; too long a wait for a lock or inside a
 * transaction; socket errors; Prisma's own.
 */
const UNAVAILABLE_CODE = /^(?:08...|53...|57P0.|25006|55P03|25P03|E[A-Z_]+|P1\d{3}|P2024|P2028|P2037)$/;

/** Where Prisma has no code of its own for an error, as for all of PgBouncer's, it quotes the database's. */
const QUOTED_CODE = /^(?:Raw query failed|Database error)\. Code: `(\w{5})`/m;

/** pg gives these no code, and Prisma wraps a raw query's code in its message. */
const UNAVAILABLE_MESSAGE =
  /Connection terminated|timeout exceeded when trying to connect|is not queryable|Can't reach database|Server has closed the connection|the database system is|terminating connection|too many clients/i;

export function isDatabaseUnavailable(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const code = QUOTED_CODE.exec(error.message)?.[1] ?? errorCode(error);
  return (UNAVAILABLE_CODE.test(code) && !code.startsWith("ERR_")) || UNAVAILABLE_MESSAGE.test(error.message);
}
