import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../lib/platform/project-root.mjs";
import { buildUnlessUpToDate } from "./build-lock.mjs";
import { runProgram } from "./run-program.mjs";

/** @typedef {Record<string, { version?: string, integrity?: string, optional?: boolean }>} Packages */

/** npm removes this first and writes it last, so an install that was cut short has none. */
const installedLockfile = join(projectRoot, "node_modules", ".package-lock.json");

/** The npm that runs this passes its own flags on, as in `npm pack --dry-run` or `npm install --global <git URL>`. */
const UNDO_INHERITED_FLAGS = ["--no-global", "--location=project", "--no-dry-run", "--include=optional"];

/**
 * @param {string} lockfile
 * @returns {Packages}
 */
function packagesIn(lockfile) {
  if (!existsSync(lockfile)) return {};
  /** @type {unknown} */
  const content = JSON.parse(readFileSync(lockfile, "utf8"));
  return /** @type {{ packages: Packages }} */ (content).packages;
}

/**
 * @param {Packages} wanted
 * @param {Packages} installed
 * @returns {boolean}
 */
export function satisfiesLockfile(wanted, installed) {
  return Object.entries(wanted).every(([path, { version, integrity, optional }]) => {
    const present = installed[path];
    return present ? present.version === version && present.integrity === integrity : path === "" || optional;
  });
}

/** @returns {boolean} */
function isInstalled() {
  return satisfiesLockfile(packagesIn(join(projectRoot, "package-lock.json")), packagesIn(installedLockfile));
}

/** @returns {Promise<void>} */
export function installDependencies() {
  return buildUnlessUpToDate("install", isInstalled, async () => {
    console.error("Installing dependencies...");
    // `npm ci` empties node_modules, which a running process may be using, so a whole one is updated in place.
    const command = existsSync(installedLockfile) ? ["install", "--no-save"] : ["ci"];
    // No dependency needs its install script, and Prisma's downloads an engine from outside the registry.
    const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    await runProgram("npm", [...command, ...flags, ...UNDO_INHERITED_FLAGS], { toStderr: true });
  });
}
