import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, buildSync, context, stop } from "esbuild";
import { projectRoot } from "../lib/platform/project-root.mjs";
import { distFolder } from "./build-lock.mjs";
import { CLI_SOURCE, prebuiltFolder } from "./prebuilt.mjs";

export { CLI_SOURCE };

const KEEP_OLD_BUNDLES_MS = 30 * 24 * 60 * 60 * 1000;

/**
 * Every file is named after its content, so builds can overlap and never change code under a running process.
 * @param {string} source
 * @returns {import("esbuild").BuildOptions}
 */
function optionsFor(source) {
  return {
    absWorkingDir: projectRoot,
    entryPoints: [source],
    outdir: distFolder,
    entryNames: "entry-[hash]",
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20.19",
    write: false,
  };
}

/**
 * @param {string[]} current
 * @returns {void}
 */
function removeOldBundles(current) {
  for (const path of readdirSync(distFolder).map((name) => join(distFolder, name))) {
    if (!path.endsWith(".js") || current.includes(path)) continue;
    const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (writtenAt < Date.now() - KEEP_OLD_BUNDLES_MS) rmSync(path, { force: true });
  }
}

/**
 * @param {import("esbuild").BuildResult} result
 * @returns {string} The file to run.
 */
function save({ outputFiles = [] }) {
  mkdirSync(distFolder, { recursive: true });
  const missing = outputFiles.filter(({ path }) => !existsSync(path));
  for (const { path, contents } of missing) {
    writeFileSync(`${path}.${process.pid}`, contents);
    renameSync(`${path}.${process.pid}`, path);
  }
  if (missing.length > 0) removeOldBundles(outputFiles.map(({ path }) => path));
  const entry = outputFiles.find(({ path }) => basename(path).startsWith("entry-"));
  if (!entry) throw new Error("The bundler wrote nothing.");
  return entry.path;
}

/**
 * Bundles a TypeScript program into dist/.
 * @param {string} source Relative to the project.
 * @returns {string} The file to run.
 */
export function bundle(source) {
  return save(buildSync({ ...optionsFor(source), logLevel: "silent" }));
}

/**
 * Like `bundle`, for a process that then runs for months and should not keep the bundler alive.
 * @param {string} source
 * @returns {Promise<string>}
 */
export async function bundleOnce(source) {
  return save(await build({ ...optionsFor(source), logLevel: "silent" }).finally(stop));
}

/** @returns {Promise<void>} */
export async function bundleForPackage() {
  await build({ ...optionsFor(CLI_SOURCE), outdir: prebuiltFolder, entryNames: "chasqui", write: true });
}

/**
 * Bundles again after each edit. An edit that does not compile is reported and skipped.
 * @param {string} source
 * @param {(entry: string) => void} onBundle
 * @returns {Promise<() => Promise<void>>} Stops watching.
 */
export async function watchBundle(source, onBundle) {
  /** @type {import("esbuild").Plugin} */
  const saveBundle = {
    name: "save-bundle",
    setup: (hooks) =>
      hooks.onEnd((result) => {
        if (result.errors.length === 0) onBundle(save(result));
      }),
  };
  const watcher = await context({ ...optionsFor(source), plugins: [saveBundle] });
  await watcher.watch();
  return () => watcher.dispose();
}
