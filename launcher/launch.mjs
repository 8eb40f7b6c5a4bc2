import { pathToFileURL } from "node:url";
import { generateClient } from "./build-steps.mjs";
import { installDependencies } from "./install.mjs";

/**
 * Takes a fresh clone as far as running a TypeScript program, in this same process so that signals reach it directly.
 * Nothing that this file imports statically may need node_modules.
 * @param {string} source Relative to the project.
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export async function launch(source, args) {
  let entry;
  try {
    await installDependencies();
    await generateClient();
    const { bundleOnce } = await import("./bundle.mjs");
    entry = await bundleOnce(source);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  }
  await runBundle(entry, args);
}

/**
 * @param {string} entry
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export async function runBundle(entry, args) {
  process.argv = [process.execPath, entry, ...args];
  await import(pathToFileURL(entry).href);
}
