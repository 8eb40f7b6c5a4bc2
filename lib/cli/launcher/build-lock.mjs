import { mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { projectRoot } from "../../platform/project-root.mjs";

export const distFolder = join(projectRoot, "dist");

/**
 * A symbolic link is made in one step, together with the process id that it holds.
 * @param {string} lock
 * @returns {boolean}
 */
function tryLock(lock) {
  try {
    symlinkSync(String(process.pid), lock);
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EEXIST") throw error;
  }
  try {
    const holder = Number(readlinkSync(lock));
    // A restarted container gives this process the id of the one that died.
    if (holder === process.pid) return true;
    process.kill(holder, 0);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === "ESRCH") rmSync(lock, { force: true });
  }
  return false;
}

/**
 * Lets commands that start together take turns at a build step. No library can do this: it also guards the install.
 * @param {string} step
 * @param {() => boolean} isUpToDate
 * @param {() => Promise<void>} build
 * @returns {Promise<void>}
 */
export async function buildUnlessUpToDate(step, isUpToDate, build) {
  if (isUpToDate()) return;
  mkdirSync(distFolder, { recursive: true });
  const lock = join(distFolder, `${step}.lock`);
  if (!tryLock(lock)) {
    console.error(`Waiting for another Chasqui command, which holds ${lock}`);
    while (!tryLock(lock)) await sleep(200);
  }
  try {
    if (!isUpToDate()) await build();
  } finally {
    rmSync(lock, { force: true });
  }
}
