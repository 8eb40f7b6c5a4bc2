import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { projectRoot } from "@/lib/platform/project-root.mjs";
import { withSchemaEngine } from "./schema-engine";

const SCHEMA_FILE = join(projectRoot, "prisma", "schema.prisma");
const DIFFERENT = 2;

/** The SQL that would make the database match a Prisma schema, or null if it does. Only reads the database. */
export async function schemaDifference(url: string, path = SCHEMA_FILE, schema = "chasqui"): Promise<string | null> {
  const model = { path, content: await readFile(path, "utf8") };
  const { exitCode, stdout } = await withSchemaEngine(url, schema, model, (engine) =>
    engine.diff({
      from: { tag: "schemaDatasource", files: [model], configDir: dirname(path) },
      to: { tag: "schemaDatamodel", files: [model] },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    }),
  );
  return exitCode === DIFFERENT ? (stdout ?? "") : null;
}
