import { mkdirSync, rmSync, statSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { projectRoot } from "../lib/platform/project-root.mjs";

export const distFolder = join(projectRoot, "dist");

const HEARTBEAT_MS = 1000;
/** A lock that is left alone for this long belonged to a killed process. */
const STALE_MS = 15_000;

/**
 * @param {string} lock
 * @returns {boolean}
 */
function tryLock(lock) {
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EEXIST") throw error;
  }
  const touchedAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  if (touchedAt < Date.now() - STALE_MS) rmSync(lock, { recursive: true, force: true });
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
    console.error(`Waiting for another Chasqui command to finish its ${step} step...`);
    while (!tryLock(lock)) await sleep(200);
  }
  const heartbeat = setInterval(() => void utimes(lock, new Date(), new Date()).catch(() => undefined), HEARTBEAT_MS);
  try {
    if (!isUpToDate()) await build();
  } finally {
    clearInterval(heartbeat);
    rmSync(lock, { recursive: true, force: true });
  }
}
