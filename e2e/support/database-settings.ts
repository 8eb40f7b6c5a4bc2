import pg from "pg";
import { withClient } from "@/lib/platform/database/with-client";

/** Set for the Vitest project that runs the tests once more, on `UNUSUAL_SETTINGS` and through PgBouncer. */
export const ON_UNUSUAL_HOST = process.env.TEST_UNUSUAL_HOST === "true";

const PLANNER_SWITCHES = [
  "indexscan",
  "indexonlyscan",
  "tidscan",
  "nestloop",
  "sort",
  "hashagg",
  "material",
  "memoize",
];

/** What a host may choose for a database, each as far from PostgreSQL's default as it goes. */
export const UNUSUAL_SETTINGS: Record<string, string> = {
  extra_float_digits: "-15",
  datestyle: "SQL, DMY",
  intervalstyle: "sql_standard",
  timezone: "Asia/Kathmandu",
  timezone_abbreviations: "Australia",
  bytea_output: "escape",
  client_encoding: "LATIN1",
  client_min_messages: "debug1",
  search_path: "nowhere",
  standard_conforming_strings: "off",
  escape_string_warning: "off",
  backslash_quote: "off",
  array_nulls: "off",
  transform_null_equals: "on",
  quote_all_identifiers: "on",
  xmloption: "document",
  row_security: "off",
  check_function_bodies: "off",
  "plpgsql.extra_errors": "all",
  "plpgsql.variable_conflict": "use_variable",
  default_transaction_isolation: "serializable",
  default_transaction_deferrable: "on",
  synchronous_commit: "off",
  lock_timeout: "1ms",
  idle_session_timeout: "20s",
  work_mem: "64kB",
  plan_cache_mode: "force_custom_plan",
  join_collapse_limit: "1",
  from_collapse_limit: "1",
  cursor_tuple_fraction: "1",
  jit: "on",
  ...Object.fromEntries(PLANNER_SWITCHES.map((name) => [`enable_${name}`, "off"])),
};

/** Sets the defaults of the connections that are made to a database from now on. */
export async function alterDatabase(url: string, settings: Record<string, string>): Promise<void> {
  await withClient(url, (client) => {
    const changes = Object.entries(settings).map(
      ([name, value]) => `alter database ${client.database} set ${name} = ${pg.escapeLiteral(value)}`,
    );
    return client.query(["begin read write", ...changes, "commit"].join(";"));
  });
}

const END_CONNECTIONS = `select pg_terminate_backend(pid, 10000) from pg_stat_activity
                         where datname = current_database() and pid <> pg_backend_pid()`;

/** As a host does it: the connections that could still write are ended. */
export async function becomeReadOnly(url: string): Promise<void> {
  await alterDatabase(url, { default_transaction_read_only: "on" });
  await withClient(url, (client) => client.query(END_CONNECTIONS));
}
