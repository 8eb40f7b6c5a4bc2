import { pino, type Logger, type LoggerOptions } from "pino";

export type Log = Logger;

/** A database error's other fields can quote the row that failed, payload and all. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  return { message: error.message, code: "code" in error ? error.code : undefined, stack: error.stack };
}

export const LOG_OPTIONS: LoggerOptions = {
  timestamp: pino.stdTimeFunctions.isoTime,
  formatters: { level: (level) => ({ level }) },
  serializers: { err: describeError },
};

export function createLog(): Log {
  return pino(LOG_OPTIONS);
}
