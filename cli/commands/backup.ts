import { existsSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Cluster } from "@/cli/cluster/cluster";
import { borrowPrivateDatabase, ownPrivateDatabase } from "@/cli/cluster/private-database";
import { findPrograms } from "@/cli/cluster/programs";
import { secretKeyFile } from "@/cli/cluster/secret-key";
import { invocation } from "@/launcher/prebuilt.mjs";
import { runProgram } from "@/launcher/run-program.mjs";
import { withClient } from "@/lib/platform/database/with-client";
import { readVariables } from "@/lib/platform/settings";

type Tool = "pg_dump" | "pg_restore";

function privateDataDir(tool: Tool): string {
  const { DATABASE_URL, CHASQUI_DATA_DIR } = readVariables(process.env);
  if (DATABASE_URL) {
    throw new Error(`This command is for the private cluster. With DATABASE_URL, use ${tool}: see docs/operations.md.`);
  }
  return resolve(CHASQUI_DATA_DIR);
}

/** Takes the tool from beside the server's own programs, because the one on PATH may be too old for it. */
async function runAgainst({ url }: Cluster, tool: Tool, args: string[]): Promise<void> {
  const { rows } = await withClient(url, (client) => client.query<{ server_version: string }>("SHOW server_version"));
  const programs = await findPrograms({}, Number.parseInt(rows[0]?.server_version ?? ""), "no");
  await runProgram(join(programs, tool), [`--dbname=${url}`, ...args]);
}

export async function backUp(path: string): Promise<void> {
  const dataDir = privateDataDir("pg_dump");
  if (!existsSync(join(dataDir, "postgres"))) throw new Error(`There is no private cluster in ${dataDir} to back up.`);
  const file = resolve(path);
  // An earlier backup of that name stays until this one is whole.
  const draft = `${file}.${process.pid}.partial`;
  await writeFile(draft, "", { mode: 0o600, flag: "wx" });
  try {
    const cluster = await borrowPrivateDatabase(dataDir);
    const args = ["--format=custom", "--schema=chasqui", `--file=${draft}`];
    await runAgainst(cluster, "pg_dump", args).finally(() => cluster.stop());
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
  console.log(`Wrote ${file}. Keep the encryption key too: CHASQUI_SECRET_KEY, or else ${secretKeyFile(dataDir)}.`);
}

export async function restore(path: string): Promise<void> {
  const dataDir = privateDataDir("pg_restore");
  const file = resolve(path);
  if (!existsSync(file)) throw new Error(`There is no file ${file}.`);
  const cluster = await ownPrivateDatabase(dataDir, "ask");
  try {
    const schema = await withClient(cluster.url, (client) =>
      client.query("SELECT FROM pg_namespace WHERE nspname = 'chasqui'"),
    );
    if (schema.rowCount) {
      throw new Error(
        `${dataDir} already holds an installation. Move it aside, or set CHASQUI_DATA_DIR to a new folder.`,
      );
    }
    await runAgainst(cluster, "pg_restore", ["--single-transaction", "--no-owner", "--no-privileges", file]);
  } finally {
    await cluster.stop();
  }
  console.log(`Restored. Before you start, put its encryption key in ${secretKeyFile(dataDir)} or CHASQUI_SECRET_KEY.`);
  console.log(`To look at it before it sends anything, then run: ${invocation()} pause`);
}
