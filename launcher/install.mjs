import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../lib/platform/project-root.mjs";
import { buildUnlessUpToDate, distFolder } from "./build-lock.mjs";
import { runProgram } from "./run-program.mjs";

/** @typedef {Record<string, { version?: string, integrity?: string, optional?: boolean }>} Packages */

const modules = join(projectRoot, "node_modules");
const unfinishedMarker = join(distFolder, "install.unfinished");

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
  const wanted = packagesIn(join(projectRoot, "package-lock.json"));
  return !existsSync(unfinishedMarker) && satisfiesLockfile(wanted, packagesIn(join(modules, ".package-lock.json")));
}

/** @returns {Promise<void>} */
export function installDependencies() {
  return buildUnlessUpToDate("install", isInstalled, async () => {
    console.error("Installing dependencies...");
    // `npm ci` empties node_modules, which a running process may be using, so a whole one is updated in place.
    const fromScratch = !existsSync(modules) || existsSync(unfinishedMarker);
    if (fromScratch) writeFileSync(unfinishedMarker, "");
    // No dependency needs its install script, and Prisma's downloads an engine from outside the registry.
    const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    const command = fromScratch ? ["ci"] : ["install", "--no-save"];
    await runProgram("npm", [...command, ...flags, ...UNDO_INHERITED_FLAGS], { toStderr: true });
    rmSync(unfinishedMarker, { force: true });
  });
}
