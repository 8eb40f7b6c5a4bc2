import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { projectRoot } from "../lib/platform/project-root.mjs";

export const NO_TELEMETRY = {
  NEXT_TELEMETRY_DISABLED: "1",
  CHECKPOINT_DISABLE: "1",
  PRISMA_HIDE_UPDATE_MESSAGE: "1",
  BETTER_AUTH_TELEMETRY: "0",
};

/**
 * @typedef {object} RunOptions
 * @property {NodeJS.Dict<string>} [env]
 * @property {boolean} [toStderr] Keeps standard output for the result of the command that the user asked for.
 */

/**
 * Runs a program in the project's folder, and rejects unless it succeeds.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 * @returns {Promise<void>}
 */
export async function runProgram(program, args, { env, toStderr } = {}) {
  const child = spawn(program, args, {
    cwd: projectRoot,
    env: { ...process.env, ...NO_TELEMETRY, ...env },
    stdio: ["inherit", toStderr ? 2 : "inherit", "inherit"],
  });
  /** @type {(signal: NodeJS.Signals) => boolean} */
  const forward = (signal) => child.kill(signal);
  process.on("SIGINT", forward).on("SIGTERM", forward);
  try {
    await once(child, "exit");
  } finally {
    process.off("SIGINT", forward).off("SIGTERM", forward);
  }
  if (child.exitCode !== 0) {
    throw new Error(`Failed (${child.signalCode ?? `exit code ${child.exitCode}`}): ${[program, ...args].join(" ")}`);
  }
}

/**
 * Runs a program that one of the project's dependencies installs.
 * @param {string} name
 * @param {string[]} args
 * @param {RunOptions} [options]
 * @returns {Promise<void>}
 */
export function runTool(name, args, options) {
  return runProgram(join(projectRoot, "node_modules", ".bin", name), args, options);
}
