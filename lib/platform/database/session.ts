import pg from "pg";
import { onlyRow } from "./sql";

// A host may change any of PostgreSQL's defaults, so Chasqui sets those that it relies on for itself.

const RELIED_ON = {
  // How values are written and read. Below 1, `extra_float_digits` rounds every float8.
  timezone: "UTC",
  datestyle: "ISO, YMD",
  intervalstyle: "postgres",
  extra_float_digits: "1",
  bytea_output: "hex",
  array_nulls: "on",
  // What a statement means.
  search_path: '"$user", public',
  standard_conforming_strings: "on",
  transform_null_equals: "off",
  "plpgsql.extra_errors": "none",
  // A statement that has waited for a lock must see what its holder wrote, and such waits are routine.
  default_transaction_isolation: "read committed",
  lock_timeout: "0",
  exit_on_error: "off",
  idle_session_timeout: "0",
  // The plans that the queue is built for. Compiling one would take longer than running it.
  enable_indexscan: "on",
  enable_indexonlyscan: "on",
  enable_tidscan: "on",
  enable_nestloop: "on",
  enable_sort: "on",
  jit: "off",
};

const NO_TIME_LIMITS = { statement_timeout: "0", transaction_timeout: "0" };

/** An accepted event must outlive a crash. Every value but `off` waits for the disk, and so is kept. */
const DURABLE_COMMIT = "coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on')";

/** A transaction has taken its isolation from the default before its first statement can change that. */
const READ_COMMITTED = "set transaction_isolation = 'read committed'";

/** A statement with no rows. It passes over what this version of PostgreSQL lacks. `local` is an SQL expression. */
function applying(settings: Record<string, string>, local: string): string {
  return `select from (
      select * from json_each_text(${pg.escapeLiteral(JSON.stringify(settings))})
      union all select 'synchronous_commit', ${DURABLE_COMMIT}
    ) setting
    where case when current_setting(key, true) is not null then set_config(key, value, ${local}) is null end`;
}

/** Sends `statements` in the same packet as the first of each transaction, and hides that they were run. */
function openTransactionsWith(client: pg.Client, statements: string[]): void {
  const { connection } = client;
  const query = connection.query.bind(connection);
  const parse = connection.parse.bind(connection);
  const emit = connection.emit.bind(connection);
  let answersToHide = 0;

  function opening(): string[] {
    const due = client.getTransactionStatus() === "I" ? statements : [];
    answersToHide = due.length;
    return due;
  }

  connection.query = (text): void => query([...opening(), text].join(";\n"));
  connection.parse = (statement, more): void => {
    for (const text of opening()) {
      parse({ name: "", text, types: [] }, true);
      connection.bind({}, true);
      connection.execute({}, true);
    }
    parse(statement, more);
  };
  connection.emit = (event: string, ...values: unknown[]): boolean =>
    (event === "commandComplete" && answersToHide-- > 0) || emit(event, ...values);
}

export interface Session {
  readOnly: boolean;
  inRecovery: boolean;
}

/**
 * Applies Chasqui's settings to a new connection. A direct one takes them once. A pooler may give each transaction another
 * server connection, which others use too, so there they are set for each transaction and end with it.
 */
export async function startSession(client: pg.Client, obeysTimeLimits: boolean): Promise<Session> {
  const settings = obeysTimeLimits ? RELIED_ON : { ...RELIED_ON, ...NO_TIME_LIMITS };
  // A pooler makes up the process id that it greets a client with.
  const { processID } = client as pg.Client & { processID: number | null };
  const pooled = `(pg_backend_pid() is distinct from ${processID})`;
  const { rows } = await client.query<Session & { pooled: boolean }>(
    `select ${pooled} as pooled, pg_is_in_recovery() as "inRecovery",
       current_setting('transaction_read_only')::boolean as "readOnly",
       exists (${applying(settings, pooled)})`,
  );
  const session = onlyRow(rows);
  if (session.pooled) openTransactionsWith(client, [READ_COMMITTED, applying(settings, "true")]);
  return session;
}
