import { format } from "node:util";
import { levels, pino, type LogFn, type Logger, type LoggerOptions } from "pino";

export type Log = Logger;

const REPEAT_WINDOW_MS = 30_000;

/** A database error's other fields can quote the row that failed, payload and all. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  return { message: error.message, code: "code" in error ? error.code : undefined, stack: error.stack };
}

interface Trouble {
  repeats: number;
  latestFields: object;
}

const recentTroubles = new WeakMap<Log, Map<string, Trouble>>();

/** Writes a warning or an error at once, and the same one again only as a count, so an outage cannot flood the log. */
function foldRepeats(this: Log, args: Parameters<LogFn>, write: LogFn, level: number): void {
  if (!["warn", "error"].includes(levels.labels[level] ?? "")) return write.apply(this, args);
  const [fields, message] = (typeof args[0] === "string" ? [{}, args[0]] : args) as [object, string];
  const key = `${message}\n${"err" in fields ? String(fields.err) : JSON.stringify(fields)}`;
  const troubles = recentTroubles.get(this) ?? new Map<string, Trouble>();
  recentTroubles.set(this, troubles);
  const known = troubles.get(key);
  if (known) {
    known.repeats += 1;
    known.latestFields = fields;
    return;
  }

  const trouble: Trouble = { repeats: 0, latestFields: fields };
  troubles.set(key, trouble);
  write.apply(this, args);
  const timer = setTimeout(() => {
    if (trouble.repeats === 0) return void troubles.delete(key);
    write.call(this, { ...trouble.latestFields, repeats: trouble.repeats }, message);
    trouble.repeats = 0;
    timer.refresh();
  }, REPEAT_WINDOW_MS).unref();
}

export const LOG_OPTIONS: LoggerOptions = {
  timestamp: pino.stdTimeFunctions.isoTime,
  formatters: { level: (level) => ({ level }) },
  serializers: { err: describeError },
  hooks: { logMethod: foldRepeats },
};

export function createLog(): Log {
  return pino(LOG_OPTIONS, process.stdout);
}

/** Sends what Node, Next and other libraries print to the log. */
export function captureConsole(log: Log): void {
  const levelOfMethod = { log: "info", info: "info", warn: "warn", error: "error" } as const;
  for (const method of ["log", "info", "warn", "error"] as const) {
    console[method] = (...parts: unknown[]): void => {
      const err = parts.find((part) => part instanceof Error);
      const words = parts.map((part) => (part instanceof Error ? part.message : part));
      log[levelOfMethod[method]](err ? { err } : {}, format(...words));
    };
  }
}
