import pg from "pg";
import { errorCode, NOT_PERMITTED } from "./errors";
import { onlyRow } from "./sql";
import { withClient } from "./with-client";

const { escapeIdentifier: quote } = pg;

interface Rights {
  role: string;
  database: string;
  /** Null when there is no schema yet. */
  creates_in_schema: boolean | null;
  creates_schemas: boolean;
}

const RIGHTS = `
  select current_user as role, current_database() as database,
    has_database_privilege(current_database(), 'create') as creates_schemas,
    (select has_schema_privilege(oid, 'create') and has_schema_privilege(oid, 'usage')
     from pg_namespace where nspname = 'chasqui') as creates_in_schema`;

interface ForeignObject {
  kind: string;
  name: string;
  owner: string;
  /** Whether joining the owner's role would work, and would not make a superuser of Chasqui's. */
  joinable: boolean;
}

/** Sequences come last, because one that belongs to a table can only change hands with it. */
const FOREIGN_OBJECTS = `
  select found.type as kind, found.identity as name, owner.rolname as owner,
    not owner.rolsuper and (select rolinherit from pg_roles where rolname = current_user) as joinable
  from (
    select tableoid, oid, relnamespace, relowner from pg_class where relkind in ('r', 'S')
    union all select tableoid, oid, typnamespace, typowner from pg_type where typtype = 'e'
    union all select tableoid, oid, pronamespace, proowner from pg_proc
  ) object(catalogue, id, schema_id, owner_id)
  join pg_roles owner on owner.oid = owner_id, pg_identify_object(catalogue, id, 0) found
  where schema_id = (select oid from pg_namespace where nspname = 'chasqui') and not pg_has_role(owner_id, 'usage')
  order by found.type = 'sequence', 1, 2`;

async function missingGrants(client: pg.Client): Promise<string[]> {
  const rights = onlyRow((await client.query<Rights>(RIGHTS)).rows);
  const role = quote(rights.role);
  if (rights.creates_in_schema === null) {
    return rights.creates_schemas ? [] : [`GRANT CREATE ON DATABASE ${quote(rights.database)} TO ${role};`];
  }
  const { rows } = await client.query<ForeignObject>(FOREIGN_OBJECTS);
  const forObjects = rows.map(({ kind, name, owner, joinable }) =>
    joinable ? `GRANT ${quote(owner)} TO ${role};` : `ALTER ${kind.toUpperCase()} ${name} OWNER TO ${role};`,
  );
  // Chasqui passes USAGE on, to the roles that call chasqui.publish.
  const forSchema = rights.creates_in_schema
    ? []
    : [`GRANT USAGE, CREATE ON SCHEMA chasqui TO ${role} WITH GRANT OPTION;`];
  return [...forSchema, ...new Set(forObjects)];
}

/** For `catch`: adds to a "permission denied" the statements that give the URL's role what it lacks. */
export function explainRefusal(url: string): (error: Error) => Promise<never> {
  return async (error) => {
    const refused = [error, error.cause].some((failure) => errorCode(failure) === NOT_PERMITTED);
    const grants = refused ? await withClient(url, missingGrants) : [];
    if (grants.length === 0) throw error;
    const advice =
      "Chasqui's role must be able to create and change what is in the schema chasqui. As an administrator of this database, run:";
    throw new Error([error.message.trim(), advice, ...grants].join("\n"), { cause: error });
  };
}
