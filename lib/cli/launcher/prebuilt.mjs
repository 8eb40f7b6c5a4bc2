import { existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { projectRoot } from "../../platform/project-root.mjs";
import { distFolder } from "./build-lock.mjs";

export const CLI_SOURCE = "lib/cli/main.ts";

/** A copy without its sources, such as an image, runs as `build` left it: it installs, builds and writes nothing. */
export const isPrebuilt = !existsSync(join(projectRoot, CLI_SOURCE));

export const PREBUILT_ENTRY = join(distFolder, "chasqui.mjs");

/**
 * Names the bundle that a prebuilt copy of this folder will run.
 * @param {string} entry
 * @returns {void}
 */
export function recordPrebuiltEntry(entry) {
  if (!isPrebuilt) writeFileSync(PREBUILT_ENTRY, `import "./${basename(entry)}";\n`);
}
