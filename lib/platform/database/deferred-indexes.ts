import pg from "pg";

// A migration is one transaction, so an index that it builds stops the table's writes until it is done. For a large table it
// adds a row to `deferred_index` instead. Queries are right without the index, only slower.

interface DeferredIndex {
  name: string;
  table_name: string;
  definition: string;
  /** Null when there is no such index yet, and false while it is being built or after a build was cut short. */
  valid: boolean | null;
}

const NEXT_INDEX = `
  select *, (select indisvalid from pg_index where indexrelid = to_regclass('chasqui.' || quote_ident(name))) as valid
  from chasqui.deferred_index order by name limit 1`;

/** A build outlives a worker that was killed, and may be another role's, whose table this role is not shown. */
const IS_BUILDING = `
  select from pg_stat_progress_create_index
  where datname = current_database() and (relid is null or relid = to_regclass('chasqui.' || quote_ident($1)))`;

/** Builds the next deferred index beside the table's writes, and gives its name. Null when it has to be left for now. */
export async function buildDeferredIndex(client: pg.Client): Promise<string | null> {
  const [index] = (await client.query<DeferredIndex>(NEXT_INDEX)).rows;
  if (!index || (await client.query(IS_BUILDING, [index.table_name])).rowCount) return null;
  const [name, table] = [index.name, index.table_name].map(pg.escapeIdentifier);
  if (index.valid === false) await client.query(`drop index concurrently if exists chasqui.${name}`);
  if (!index.valid) await client.query(`create index concurrently ${name} on chasqui.${table} ${index.definition}`);
  await client.query(`analyze chasqui.${table}`);
  await client.query("delete from chasqui.deferred_index where name = $1", [index.name]);
  return index.name;
}
