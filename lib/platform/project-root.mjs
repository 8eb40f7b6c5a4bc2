import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @param {string} folder
 * @returns {string}
 */
function nearestPackage(folder) {
  if (existsSync(join(folder, "package.json"))) return folder;
  if (dirname(folder) === folder) throw new Error("Chasqui must run from inside its own folder.");
  return nearestPackage(dirname(folder));
}

/** Searched for, because this file runs both where it is and bundled into dist/. */
export const projectRoot = nearestPackage(dirname(fileURLToPath(import.meta.url)));
