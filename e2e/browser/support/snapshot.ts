import { withClient } from "@/lib/platform/database/with-client";

/** Copies every table's rows, and gives a function that puts them back. Connections to the database stay open. */
export async function takeSnapshot(databaseUrl: string): Promise<() => Promise<void>> {
  // This turns foreign keys off, so that the tables' order does not matter.
  const restore = ["set local session_replication_role = replica"];
  await withClient(databaseUrl, async (client) => {
    await client.query("create schema snapshot");
    const { rows } = await client.query("select tablename from pg_tables where schemaname = 'chasqui'");
    for (const { tablename } of rows) {
      const { rowCount } = await client.query(`create table snapshot.${tablename} as table chasqui.${tablename}`);
      restore.push(`delete from chasqui.${tablename}`);
      if (rowCount) restore.push(`insert into chasqui.${tablename} table snapshot.${tablename}`);
    }
  });
  return async () => void (await withClient(databaseUrl, (client) => client.query(restore.join(";"))));
}
