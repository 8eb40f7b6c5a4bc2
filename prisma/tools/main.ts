import { mkdir, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { Command } from "commander";
import { startTemporaryCluster } from "@/cli/cluster/cluster";
import { runCommandLine } from "@/cli/run-command-line";
import { migrate } from "@/lib/platform/database/migrate";
import { migrationsFolder } from "@/lib/platform/database/migration-files";
import { schemaDifference } from "./schema-difference";

const NO_DRIFT = "The migrations match schema.prisma.";

/** Migrates a scratch cluster, so that no real database is touched. */
async function missingSql(): Promise<string | null> {
  const cluster = await startTemporaryCluster({ install: "ask", durable: false });
  try {
    await migrate(cluster.url);
    return await schemaDifference(cluster.url);
  } finally {
    await cluster.stop();
  }
}

async function check(): Promise<void> {
  const sql = await missingSql();
  if (sql === null) return console.log(NO_DRIFT);
  console.log(sql);
  throw new Error("The migrations lack the SQL above. Draft one with: npm run db:draft -- <name>");
}

async function draft(name: string): Promise<void> {
  if (!/^[\w-]{1,100}$/.test(name)) throw new Error("A migration's name has up to 100 letters, digits, _ and -.");
  await mkdir(migrationsFolder, { recursive: true });
  const sql = await missingSql();
  if (sql === null) return console.log(`${NO_DRIFT} There is nothing to draft.`);
  const timestamp = new Date().toISOString().replace(/\D/g, "").slice(0, 14);
  const folder = join(migrationsFolder, `${timestamp}_${name}`);
  await mkdir(folder);
  await writeFile(join(folder, "migration.sql"), sql);
  console.log(`${sql}\nWrote ${relative(process.cwd(), folder)}/migration.sql. Read it before you commit it.`);
}

const program = new Command("db");
program.command("check").description("fail if the migrations and schema.prisma differ").action(check);
program.command("draft <name>").description("write the difference as a new migration").action(draft);
await runCommandLine(program);
