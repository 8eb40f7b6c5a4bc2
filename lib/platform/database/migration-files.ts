import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { projectRoot } from "@/lib/platform/project-root.mjs";

export interface Migration {
  name: string;
  sql: string;
  checksum: string;
}

export const migrationsFolder = join(projectRoot, "prisma", "migrations");

async function readMigration(folder: string, name: string): Promise<Migration> {
  // Git may check files out with CRLF, which must not look like an edit.
  const sql = (await readFile(join(folder, name, "migration.sql"), "utf8")).replaceAll("\r\n", "\n");
  return { name, sql, checksum: createHash("sha256").update(sql).digest("hex") };
}

/** Oldest first. */
export async function readMigrations(folder: string): Promise<Migration[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(names.sort().map((name) => readMigration(folder, name)));
}
