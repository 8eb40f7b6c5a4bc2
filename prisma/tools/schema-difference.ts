import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { SchemaEngine } from "@prisma/schema-engine-wasm";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import { projectRoot } from "@/lib/platform/project-root.mjs";
import { CatalogueAdapter, cataloguePool } from "./catalogue-adapter";

const SCHEMA_FILE = join(projectRoot, "prisma", "schema.prisma");
const DIFFERENT = 2;

/** What the package has but does not declare. */
interface Bindings {
  SchemaEngine: typeof SchemaEngine;
  __wbg_set_wasm(exports: WebAssembly.Exports): void;
}

/** The package's own entry imports the .wasm file as a module, which Node 20 cannot. */
async function instantiateEngine(): Promise<typeof SchemaEngine> {
  const folder = dirname(createRequire(import.meta.url).resolve("@prisma/schema-engine-wasm"));
  const { instance } = await WebAssembly.instantiate(await readFile(join(folder, "schema_engine_bg.wasm")), {
    "./schema_engine_bg.js": bindings,
  });
  // The engine reports a panic through this global.
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } });
  const glue = bindings as unknown as Bindings;
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return glue.SchemaEngine;
}

let engineClass: Promise<typeof SchemaEngine> | undefined;

/** The SQL that would make the database match schema.prisma, or null if it does. Only reads the database. */
export async function schemaDifference(url: string): Promise<string | null> {
  const content = await readFile(SCHEMA_FILE, "utf8");
  const files = [{ path: SCHEMA_FILE, content }];
  const Engine = await (engineClass ??= instantiateEngine());
  const pool = cataloguePool(url);
  try {
    const adapter = bindMigrationAwareSqlAdapterFactory(new CatalogueAdapter(pool, { schema: "chasqui" }));
    const engine = await Engine.new({ datamodels: [[SCHEMA_FILE, content]] }, () => undefined, adapter);
    const { exitCode, stdout } = await engine.diff({
      from: { tag: "schemaDatasource", files, configDir: dirname(SCHEMA_FILE) },
      to: { tag: "schemaDatamodel", files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    });
    return exitCode === DIFFERENT ? (stdout ?? "") : null;
  } finally {
    await pool.end();
  }
}
