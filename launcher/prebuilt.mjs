import { existsSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../lib/platform/project-root.mjs";
import { distFolder } from "./build-lock.mjs";

export const CLI_SOURCE = "cli/main.ts";

/** The package has no sources. It runs as it was packed: it installs, builds and writes nothing. */
export const isPrebuilt = !existsSync(join(projectRoot, CLI_SOURCE));

/** What packing builds. The `files` of package.json list the rest of the package. */
export const prebuiltFolder = join(distFolder, "package");

export const PREBUILT_ENTRY = join(prebuiltFolder, "chasqui.js");

/** The folder with Next's build. */
export const pagesRoot = isPrebuilt ? prebuiltFolder : projectRoot;

/** @returns {string} What the user types before a command to run this copy. */
export function invocation() {
  if (!isPrebuilt) return "npm run chasqui --";
  const isInProject = existsSync(join(projectRoot, "..", ".bin", "chasqui"));
  // Typed in another folder, a bare `npx chasqui` would offer to run whatever has that name on npm.
  return isInProject ? "npx --no -- chasqui" : "chasqui";
}
