import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { rmdir } from "node:fs/promises";
import { join } from "node:path";
import { projectRoot } from "../lib/platform/project-root.mjs";
import { buildUnlessUpToDate } from "./build-lock.mjs";
import { isPrebuilt } from "./prebuilt.mjs";
import { NO_TELEMETRY, runProgram, runTool } from "./run-program.mjs";

const STAMP = ".source-hash";
const CLIENT_SOURCES = ["prisma/schema.prisma", "prisma.config.ts", "node_modules/prisma/package.json"];
const API_SOURCES = ["app/v1", "cli/api-types.ts", "lib/contracts", "lib/http", "package-lock.json"];
const PAGE_SOURCES = ["app", "components", "lib", "next.config.ts", "postcss.config.mjs", "package-lock.json"];

/**
 * @param {string} path Relative to the project.
 * @returns {string[]}
 */
function sourceFiles(path) {
  const stats = statSync(join(projectRoot, path), { throwIfNoEntry: false });
  if (!stats || /\.test\.tsx?$/.test(path)) return [];
  if (!stats.isDirectory()) return [path];
  return readdirSync(join(projectRoot, path)).flatMap((name) => sourceFiles(join(path, name)));
}

/**
 * @param {string[]} sources
 * @returns {string}
 */
export function contentHash(sources) {
  const hash = createHash("sha256");
  for (const file of sources.flatMap(sourceFiles).sort()) {
    hash.update(`\0${file}\0`).update(readFileSync(join(projectRoot, file)));
  }
  return hash.digest("hex");
}

/**
 * The hash is kept inside the output, so that deleting the output also forgets it.
 * @param {string} step
 * @param {string[]} sources
 * @param {string} output
 * @param {() => Promise<void>} build
 * @returns {Promise<void>}
 */
function buildWhenChanged(step, sources, output, build) {
  const stamp = join(projectRoot, output, STAMP);
  const hash = contentHash(sources);
  return buildUnlessUpToDate(
    step,
    () => existsSync(stamp) && readFileSync(stamp, "utf8") === hash,
    async () => {
      rmSync(stamp, { force: true });
      await build();
      writeFileSync(stamp, hash);
    },
  );
}

/** @returns {Promise<void>} Makes Prisma's client, and the types of the pages' requests. */
export async function generateClient() {
  // Prisma downloads its native schema engine unless this names a program. Generating never runs it.
  const env = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
  await buildWhenChanged("generate", CLIENT_SOURCES, "lib/platform/database/generated", () =>
    runTool("prisma", ["generate", "--no-hints"], { env, toStderr: true }),
  );
  await buildWhenChanged("api-types", API_SOURCES, "lib/client/requests/generated", async () => {
    const { bundleOnce } = await import("./bundle.mjs");
    await runProgram(process.execPath, [await bundleOnce("cli/api-types.ts")], { toStderr: true });
  });
}

/**
 * The pages take no settings. Next would build its own variables into them, from the environment and from `.env` files.
 * @returns {NodeJS.Dict<string>}
 */
function pageBuildEnvironment() {
  const inherited = Object.keys(process.env).filter((name) => name.startsWith("NEXT_") && !(name in NO_TELEMETRY));
  const unset = Object.fromEntries(inherited.map((name) => [name, undefined]));
  return { ...unset, NODE_ENV: "production", __NEXT_PROCESSED_ENV: "true" };
}

/** @type {(options?: { keepLast?: boolean }) => Promise<void>} With `keepLast`, any finished build will do. */
export async function buildPages({ keepLast } = {}) {
  if (isPrebuilt || (keepLast && existsSync(join(projectRoot, ".next", STAMP)))) return;
  await buildWhenChanged("pages", PAGE_SOURCES, ".next", async () => {
    console.error("Building the pages...");
    await runTool("next", ["build"], { env: pageBuildEnvironment(), toStderr: true });
    // In a container or CI, Next leaves an empty folder for telemetry preferences. One with content is kept.
    await rmdir(join(projectRoot, "cache")).catch(() => undefined);
  });
}
