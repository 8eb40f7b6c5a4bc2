import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { SchemaEngine } from "@prisma/schema-engine-wasm";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import { CatalogueAdapter, cataloguePool } from "./catalogue-adapter";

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

/** Runs Prisma's schema engine on one schema of a database. */
export async function withSchemaEngine<T>(
  url: string,
  schema: string,
  model: { path: string; content: string },
  work: (engine: SchemaEngine) => Promise<T>,
): Promise<T> {
  const Engine = await (engineClass ??= instantiateEngine());
  const pool = cataloguePool(url);
  try {
    const adapter = bindMigrationAwareSqlAdapterFactory(new CatalogueAdapter(pool, { schema }));
    return await work(await Engine.new({ datamodels: [[model.path, model.content]] }, () => undefined, adapter));
  } finally {
    await pool.end();
  }
}
